package dev.qanat.connection;

import dev.qanat.dialect.DatabaseError;
import dev.qanat.dialect.Session;
import dev.qanat.dialect.Statements;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/**
 * A load's connection, as the steps of an edited route get it. Their statements go through
 * {@link dev.qanat.dialect.UserSql}. Components such as camel-jdbc commit and close whatever connection they are given,
 * and here that is left to the load.
 */
final class SharedConnection {
    private static final String ACTION = "run the route's SQL";

    private final Session session;
    private final Connection shared;

    private SharedConnection(Session session) {
        this.session = session;
        this.shared = Proxies.of(Connection.class, this::onConnection);
    }

    static Connection of(Session session) {
        return new SharedConnection(session).shared;
    }

    private @Nullable Object onConnection(Object proxy, Method method, Object @Nullable [] arguments) throws Throwable {
        String name = method.getName();
        if (name.matches("commit|setAutoCommit|close")) {
            return null;
        }
        if (name.equals("rollback") && arguments == null) {
            throw session.userSql().refuse(ACTION);
        }
        if (name.equals("equals") && arguments != null) {
            return arguments[0] == proxy;
        }
        Object result = name.startsWith("prepare")
                ? preparing(session.connection(), method, admitted(arguments))
                : Proxies.call(session.connection(), method, arguments);
        return result instanceof Statement statement
                ? Proxies.of(method.getReturnType(), (same, called, with) -> onStatement(statement, called, with))
                : result;
    }

    private @Nullable Object onStatement(Statement statement, Method method, Object @Nullable [] arguments)
            throws Throwable {
        String name = method.getName();
        if (name.equals("getConnection")) {
            return shared;
        }
        if (name.equals("getParameterMetaData")) {
            return preparing(statement, method, arguments);
        }
        if (!name.startsWith("execute")) {
            return Proxies.call(statement, method, name.equals("addBatch") ? admitted(arguments) : arguments);
        }
        Object[] admitted = admitted(arguments);
        try {
            Statements statements = session.dialect().statements(session);
            return session.userSql()
                    .guarded(ACTION, () -> statements.asUserSql(() -> execute(statement, method, admitted)));
        } catch (DatabaseError e) {
            throw e.error();
        }
    }

    /** Some drivers find a statement's error before it is run. */
    private @Nullable Object preparing(Object target, Method method, Object @Nullable [] arguments) throws Throwable {
        try {
            return Proxies.call(target, method, arguments);
        } catch (SQLFeatureNotSupportedException noErrorOfTheStatement) {
            throw noErrorOfTheStatement;
        } catch (SQLException e) {
            session.userSql().noteError(ACTION, new DatabaseError(e));
            throw e;
        }
    }

    private Object @Nullable [] admitted(Object @Nullable [] arguments) {
        if (arguments != null && arguments[0] instanceof String sql) {
            arguments[0] = session.userSql().admitForJdbc(ACTION, sql);
        }
        return arguments;
    }

    private static Object execute(Statement statement, Method method, Object @Nullable [] arguments) {
        try {
            return method.invoke(statement, arguments);
        } catch (ReflectiveOperationException e) {
            throw new DatabaseError(e.getCause() instanceof SQLException error ? error : new SQLException(e));
        }
    }
}
