package dev.qanat.connection.sqlserver;

import dev.qanat.connection.Catalogue;
import dev.qanat.connection.Session;
import dev.qanat.connection.Statements;

/** Fabric Warehouse. */
final class FabricDialect extends SqlServerDialect {
    FabricDialect(BulkRows.Sender sender) {
        super(sender);
    }

    @Override
    public Catalogue catalogue(Session session) {
        return new FabricCatalogue(session);
    }

    @Override
    public Statements statements(Session session) {
        return new FabricStatements(session);
    }
}
