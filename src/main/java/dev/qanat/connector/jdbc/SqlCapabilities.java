package dev.qanat.connector.jdbc;

import dev.qanat.dialect.Constraints;
import dev.qanat.dialect.ForeignKey;
import dev.qanat.dialect.TableVersion;
import dev.qanat.dialect.Transfer;
import dev.qanat.rows.NativeRows;
import dev.qanat.rows.PlainFile;
import dev.qanat.rows.Sql;
import dev.qanat.spi.Capabilities;
import dev.qanat.spi.RefusalSearch;
import dev.qanat.table.FileColumn;
import dev.qanat.table.Filter;
import dev.qanat.table.Table;
import dev.qanat.table.TableColumn;
import dev.qanat.table.Write;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;

/** Offers a load what the database's dialect can do. */
record SqlCapabilities(SqlSink sink) implements Capabilities {
    @Override
    public Optional<Versioning> versioning(Table table) {
        return sink.startVersion(table).map(version -> new SqlVersioning(sink, table, version));
    }

    @Override
    public Optional<ComparingUpdate> comparingUpdate(Table table, int keySize, List<TableColumn> values) {
        List<String> tests = sink.tables().comparison(table).stream()
                .flatMap(comparison -> IntStream.range(0, values.size())
                        .mapToObj(i -> sink.differs(comparison, values.get(i), keySize + i)))
                .flatMap(Optional::stream)
                .toList();
        return tests.size() < values.size()
                ? Optional.empty()
                : Optional.of(update -> sink.updateWhere(update, "(" + Sql.any(tests) + ")"));
    }

    @Override
    public boolean comparesFaster() {
        return sink.tables().statements().comparesFaster();
    }

    @Override
    public Optional<FileLoad> fileLoad(List<FileColumn> columns, boolean utc) {
        if (!(sink.tables().transfer() instanceof Transfer.OfFiles transfer)) {
            return Optional.empty();
        }
        return transfer.misreadLines(columns, utc).map(misread -> new FileLoad() {
            @Override
            public String misreadLines(PlainFile file) {
                return misread.apply(file);
            }

            @Override
            public void stage(Write write, PlainFile file, LongConsumer progress) {
                sink.stage(
                        write,
                        columns.stream().map(FileColumn::column).toList(),
                        file.rows(),
                        (table, order) -> transfer.writeFile(table, order, file, progress));
            }
        });
    }

    @Override
    public Optional<Passthrough> nativeLoad(NativeRows rows, List<TableColumn> columns) {
        return sink.tables().transfer() instanceof Transfer.OfNativeRows transfer && transfer.takes(rows, columns)
                ? Optional.of((write, progress) -> sink.stage(
                        write,
                        columns,
                        rows.count(),
                        (table, order) -> transfer.writeNative(table, order, rows, progress)))
                : Optional.empty();
    }

    @Override
    public Optional<RefusalSearch> refusalSearch(Table table) {
        return Optional.of(new Search(sink, table));
    }

    private record SqlVersioning(SqlSink sink, Table table, TableVersion version) implements Versioning {
        @Override
        public Optional<Drift> since(String last, List<TableColumn> key, Filter filter) {
            String within = sink.tables().condition(filter);
            return sink.call(reading(), () -> version.since(last, within))
                    .map(drift -> new Drift(drift.rows(), drift.written(), () -> sink.tables()
                            .read(table, key, within + " AND " + drift.condition())));
        }

        @Override
        public String current() {
            return sink.call(reading(), version::current);
        }

        private String reading() {
            return "read the table " + table.name();
        }
    }

    private record Search(SqlSink sink, Table table) implements RefusalSearch {
        @Override
        public void setUniqueImmediate() {
            sink.call("write to " + table.name(), () -> {
                constraints().setUniqueImmediate();
                return true;
            });
        }

        @Override
        public Map<Long, Refusal> apply(List<Write> writes, Updates updates, long maxRefusals, LongConsumer progress) {
            return sink.call(
                    "write to " + table.name(),
                    () -> new BadRowBisector(sink, table, updates, maxRefusals, progress).apply(writes));
        }

        @Override
        public List<ForeignKey> deferredKeys() {
            return sink.call(checking(), () -> constraints().deferredKeys());
        }

        @Override
        public String orphanedKeys(ForeignKey key) {
            return sink.call(checking(), () -> sink.tables().orphanedKeys(table, key));
        }

        private String checking() {
            return "check the foreign keys of " + table.name();
        }

        private Constraints constraints() {
            return sink.tables().catalogue().constraints(table);
        }
    }
}
