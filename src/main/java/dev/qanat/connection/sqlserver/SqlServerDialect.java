package dev.qanat.connection.sqlserver;

import dev.qanat.connection.Catalogue;
import dev.qanat.connection.Dialect;
import dev.qanat.connection.Session;
import dev.qanat.connection.Statements;
import dev.qanat.connection.Transfer;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Properties;

/** SQL Server and Azure SQL. */
public final class SqlServerDialect implements Dialect {
    public static Dialect of(String url) {
        return new SqlServerDialect();
    }

    @Override
    public Connection connect(String url, Properties credentials, Path folder) throws SQLException {
        throw new UnsupportedOperationException();
    }

    @Override
    public Catalogue catalogue(Session session) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Transfer transfer(Session session) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Statements statements(Session session) {
        throw new UnsupportedOperationException();
    }
}
