package dev.qanat.rows;

import java.util.List;
import java.util.function.Consumer;

/** A table's rows in a database's own bulk format, which a database of the same kind takes without Qanat reading them. */
public interface NativeRows {
    /** Names the format. */
    String format();

    /** Each column's type, as the database declares it. */
    List<String> types();

    /** How many rows the table has. */
    long count();

    /** Sends the rows, a piece at a time. It leaves out any row with a value that Qanat would not pass on as it is. */
    void send(Consumer<byte[]> pieces);
}
