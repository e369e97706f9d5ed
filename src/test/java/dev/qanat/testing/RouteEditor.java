package dev.qanat.testing;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Edits a dataflow's route as a person would, in its text. Each edit fails if it finds nothing to change. */
public record RouteEditor(Sandbox project, String name) {
    public String file() {
        return "routes/" + name + ".camel.yaml";
    }

    public RouteEditor generate() {
        project.qanat("generate", "--force", name).succeeded();
        return this;
    }

    public String text() {
        return project.read(file());
    }

    public RouteEditor replace(String old, String text) {
        assertThat(text()).contains(old);
        project.write(file(), text().replace(old, text));
        return this;
    }

    /** Puts steps, each on one line, before the one whose id is the dataflow's name and then {@code id}. */
    public RouteEditor before(String id, String... steps) {
        return edit(id, step -> lines(step.group(1), steps) + step.group());
    }

    public RouteEditor after(String id, String... steps) {
        return edit(id, step -> step.group() + lines(step.group(1), steps));
    }

    public RouteEditor instead(String id, String... steps) {
        return edit(id, step -> lines(step.group(1), steps));
    }

    /** Moves a step under some lines, the last of which starts a list, and puts more steps after it in that list. */
    public RouteEditor wrap(String id, String opening, String... more) {
        return edit(
                id,
                step -> opening.indent(step.group(1).length())
                        + step.group().indent(12)
                        + lines(step.group(1) + " ".repeat(12), more));
    }

    /** Puts an item of the file, such as onException, before its routes. */
    public RouteEditor first(String item) {
        project.write(file(), text().replaceFirst("(?m)^- ", Matcher.quoteReplacement("- " + item + "\n- ")));
        return this;
    }

    /** The number of the first line that has this text. */
    public long line(String text) {
        assertThat(text()).contains(text);
        return text().lines().takeWhile(line -> !line.contains(text)).count() + 1;
    }

    private RouteEditor edit(String id, Function<MatchResult, String> change) {
        Matcher step = Pattern.compile("(?m)^( *)- \\w+:\n +id: " + Pattern.quote(name + id) + "\n(\\1 .*\n)*")
                .matcher(text());
        assertThat(step.find()).as(id).isTrue();
        project.write(file(), step.replaceFirst(found -> Matcher.quoteReplacement(change.apply(found))));
        return this;
    }

    private static String lines(String indent, String... steps) {
        return Stream.of(steps).map(step -> indent + "- " + step + "\n").collect(joining());
    }
}
