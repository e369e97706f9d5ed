package dev.qanat.m.value;

import dev.qanat.failure.Failure;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/** Blocks of rows in a temporary file. Cells that are not simple values stay in memory, and the file points to them. */
final class RowFile {
    private static final int LONGEST_UTF = 65_535 / 3;
    private static final Tag[] TAGS = Tag.values();

    private final Path path;
    private final List<Block> blocks = new ArrayList<>();
    private long length;

    private enum Tag {
        NULL,
        TEXT,
        WHOLE,
        REAL,
        DECIMAL,
        LOGICAL,
        DATE,
        DATETIME,
        DATETIMEZONE,
        TIME,
        DURATION,
        KEPT
    }

    private record Block(long offset, int bytes, int rows, List<Object> kept) {}

    RowFile(Path path) {
        this.path = path;
    }

    void write(List<Object[]> rows) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        List<Object> kept = new ArrayList<>();
        try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
            DataOutputStream out = new DataOutputStream(bytes);
            for (Object[] row : rows) {
                out.writeInt(row.length);
                for (Object cell : row) {
                    write(cell instanceof Lazy lazy ? lazy.peek() : cell, out, kept);
                }
            }
            file.seek(length);
            file.write(bytes.toByteArray());
        } catch (IOException e) {
            throw Failure.io("keep rows in " + path, e);
        }
        blocks.add(new Block(length, bytes.size(), rows.size(), kept));
        length += bytes.size();
    }

    int blocks() {
        return blocks.size();
    }

    /** The rows of the blocks from one number up to another. */
    RowCursor read(int from, int to) {
        int[] next = {from};
        return RowCursor.chain(() -> next[0] < to ? RowCursor.over(read(next[0]++)) : null);
    }

    List<Object[]> read(int number) {
        Block block = blocks.get(number);
        byte[] bytes = new byte[block.bytes];
        try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "r")) {
            file.seek(block.offset);
            file.readFully(bytes);
            DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes));
            Iterator<Object> kept = block.kept.iterator();
            List<Object[]> rows = new ArrayList<>(block.rows);
            while (rows.size() < block.rows) {
                Object[] row = new Object[in.readInt()];
                for (int i = 0; i < row.length; i++) {
                    row[i] = read(in, kept);
                }
                rows.add(row);
            }
            return rows;
        } catch (IOException e) {
            throw Failure.io("read the rows kept in " + path, e);
        }
    }

    private static void write(Object cell, DataOutputStream out, List<Object> kept) throws IOException {
        if (cell instanceof String text && text.length() <= LONGEST_UTF) {
            tag(Tag.TEXT, out).writeUTF(text);
        } else if (cell instanceof Long whole) {
            tag(Tag.WHOLE, out).writeLong(whole);
        } else if (cell instanceof Double real) {
            tag(Tag.REAL, out).writeDouble(real);
        } else if (cell instanceof BigDecimal decimal && decimal.precision() < LONGEST_UTF) {
            tag(Tag.DECIMAL, out).writeUTF(decimal.toString());
        } else if (cell instanceof Boolean logical) {
            tag(Tag.LOGICAL, out).writeBoolean(logical);
        } else if (cell instanceof LocalDate date) {
            tag(Tag.DATE, out).writeLong(date.toEpochDay());
        } else if (cell instanceof LocalDateTime time) {
            writeTime(time, tag(Tag.DATETIME, out));
        } else if (cell instanceof OffsetDateTime time) {
            writeTime(time.toLocalDateTime(), tag(Tag.DATETIMEZONE, out));
            out.writeInt(time.getOffset().getTotalSeconds());
        } else if (cell instanceof LocalTime time) {
            tag(Tag.TIME, out).writeLong(time.toNanoOfDay());
        } else if (cell instanceof Duration span) {
            tag(Tag.DURATION, out).writeLong(span.toSeconds());
            out.writeInt(span.toNanosPart());
        } else if (cell == Null.NULL) {
            tag(Tag.NULL, out);
        } else {
            tag(Tag.KEPT, out);
            kept.add(cell);
        }
    }

    private static Object read(DataInputStream in, Iterator<Object> kept) throws IOException {
        return switch (TAGS[in.readByte()]) {
            case NULL -> Null.NULL;
            case TEXT -> in.readUTF();
            case WHOLE -> in.readLong();
            case REAL -> in.readDouble();
            case DECIMAL -> new BigDecimal(in.readUTF());
            case LOGICAL -> in.readBoolean();
            case DATE -> LocalDate.ofEpochDay(in.readLong());
            case DATETIME -> readTime(in);
            case DATETIMEZONE -> readTime(in).atOffset(ZoneOffset.ofTotalSeconds(in.readInt()));
            case TIME -> LocalTime.ofNanoOfDay(in.readLong());
            case DURATION -> Duration.ofSeconds(in.readLong(), in.readInt());
            case KEPT -> kept.next();
        };
    }

    @SuppressWarnings("EnumOrdinal") // The file does not outlive the process.
    private static DataOutputStream tag(Tag tag, DataOutputStream out) throws IOException {
        out.writeByte(tag.ordinal());
        return out;
    }

    private static void writeTime(LocalDateTime time, DataOutputStream out) throws IOException {
        out.writeLong(time.toLocalDate().toEpochDay());
        out.writeLong(time.toLocalTime().toNanoOfDay());
    }

    private static LocalDateTime readTime(DataInputStream in) throws IOException {
        return LocalDate.ofEpochDay(in.readLong()).atTime(LocalTime.ofNanoOfDay(in.readLong()));
    }
}
