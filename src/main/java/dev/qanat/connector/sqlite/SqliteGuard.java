package dev.qanat.connector.sqlite;

import dev.qanat.dialect.DatabaseError;
import dev.qanat.dialect.Session;
import dev.qanat.dialect.SqlScript;
import dev.qanat.dialect.TransactionGuard;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.sqlite.SQLiteCommitListener;
import org.sqlite.SQLiteConnection;

/**
 * The driver offers neither SQLite's authorizer nor a hook that can stop a commit. So each statement is first compiled in an
 * empty database, and refused if its program begins or ends a transaction. Such a statement names no table, so one that
 * does not compile there is of another kind.
 */
final class SqliteGuard implements TransactionGuard, SQLiteCommitListener {
    private static final SqlScript SCRIPT =
            new SqlScript(SqlScript.STANDARD_QUOTES + "|`[^`]*`|\\[[^\\]]*]", "--[^\n]*", false);

    private static final Pattern TRIGGER = Pattern.compile("(?is)create\\s+(temp(orary)?\\s+)?trigger\\b.*");

    /** The first operand of the opcode Savepoint. */
    private static final int NEW_SAVEPOINT = 0;

    private static final int ROLLBACK_TO = 2;

    private boolean ended;

    SqliteGuard(Session session) {
        try {
            session.connection().unwrap(SQLiteConnection.class).addCommitListener(this);
        } catch (SQLException e) {
            throw new DatabaseError(e);
        }
    }

    @Override
    public Optional<String> admit(String sql) {
        Set<String> savepoints = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        boolean inTrigger = false;
        try (Connection empty = org.sqlite.JDBC.createConnection("jdbc:sqlite::memory:", new Properties())) {
            for (SqlScript.Part part : SCRIPT.split(sql)) {
                if (inTrigger) {
                    inTrigger = !part.words().equalsIgnoreCase("end");
                } else if (TRIGGER.matcher(part.words()).matches()) {
                    inTrigger = true;
                } else if (endsTransaction(empty, part.sql(), savepoints)) {
                    return Optional.empty();
                }
            }
            return Optional.of(sql);
        } catch (SQLException e) {
            throw new DatabaseError(e);
        }
    }

    /**
     * A rollback to a savepoint that this SQL did not create counts too: the savepoint may be older than the load's
     * writes.
     */
    private static boolean endsTransaction(Connection empty, String sql, Set<String> savepoints) {
        try (Statement statement = empty.createStatement();
                ResultSet program = statement.executeQuery("EXPLAIN " + sql)) {
            while (program.next()) {
                String opcode = program.getString("opcode");
                int operation = opcode.equals("Savepoint") ? program.getInt("p1") : -1;
                if (operation == NEW_SAVEPOINT) {
                    savepoints.add(program.getString("p4"));
                }
                if (opcode.equals("AutoCommit")
                        || (operation == ROLLBACK_TO && !savepoints.contains(program.getString("p4")))) {
                    return true;
                }
            }
            return false;
        } catch (SQLException ofAnotherKind) {
            return false;
        }
    }

    @Override
    public boolean runsOnlyPartOf(String sql) {
        List<SqlScript.Part> parts = SCRIPT.split(sql);
        return parts.size() > 1 && !TRIGGER.matcher(parts.get(0).words()).matches();
    }

    @Override
    public void before() {
        ended = false;
    }

    /** A conflict under OR ROLLBACK ends the transaction, and each later statement would commit by itself. */
    @Override
    public boolean after() {
        return !ended;
    }

    @Override
    public void onCommit() {
        ended = true;
    }

    @Override
    public void onRollback() {
        ended = true;
    }
}
