package dev.qanat.rows.sql;

import dev.qanat.rows.Workspace;

/** The parts that rewrite one piece of SQL. Expressions and queries hold each other, so each finds the others here. */
final class Binder {
    final Probe probe;
    final Reader reader;
    final Doubts doubts = new Doubts();
    final Constants constants;
    final Comparisons comparisons;
    final Merges merges;
    final Arithmetic arithmetic;
    final Expressions expressions = new Expressions(this);
    final Calls calls = new Calls(this);
    final Stars stars = new Stars(this);
    final Queries queries = new Queries(this);
    final Tables tables = new Tables(this);

    Binder(Workspace workspace, Reader reader) {
        this.reader = reader;
        this.probe = new Probe(workspace);
        this.constants = new Constants(probe);
        this.comparisons = new Comparisons(reader, constants, doubts);
        this.merges = new Merges(reader, constants, probe);
        this.arithmetic = new Arithmetic(workspace, probe);
    }
}
