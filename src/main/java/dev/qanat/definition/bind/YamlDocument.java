package dev.qanat.definition.bind;

import dev.qanat.failure.Failure;
import dev.qanat.failure.Mistake;
import dev.qanat.failure.Wording;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.DumpSettings;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.representer.StandardRepresenter;
import org.snakeyaml.engine.v2.schema.CoreSchema;

/** A YAML 1.2 file being read: the line and column of each key, and the mistakes found so far. */
public final class YamlDocument {
    private static final int MAX_BYTES = 2 << 20;
    private static final int MAX_DEPTH = 100;
    private static final int MAX_NODES = 500_000;

    private final String file;
    private final Map<String, Mark> locations = new HashMap<>();
    private final List<Mistake> mistakes = new ArrayList<>();

    public YamlDocument(String file) {
        this.file = file;
    }

    /** The file's YAML tree; empty if the file is empty or cannot be parsed. */
    public Optional<Node> read(Path path) {
        try {
            if (Files.size(path) > MAX_BYTES) {
                add("", "The file is larger than 2 MB, the most that a definition may be.");
                return Optional.empty();
            }
            return parse(Files.readString(path));
        } catch (CharacterCodingException e) {
            add("", "The file is not UTF-8. Save it as UTF-8.");
        } catch (IOException e) {
            add("", Failure.io("read the file", e).message());
        }
        return Optional.empty();
    }

    public Optional<Node> parse(String text) {
        try {
            LoadSettings settings = LoadSettings.builder()
                    .setAllowNonScalarKeys(true)
                    .setSchema(new CoreSchema())
                    .build();
            return new Compose(settings).composeString(text);
        } catch (MarkedYamlEngineException e) {
            if (String.valueOf(e.getContext()).contains("single document")) {
                e.getProblemMark().ifPresent(mark -> locations.put("", mark));
                add(
                        "",
                        "A second YAML document starts here, and only one is read. Remove the ---, or use another file.");
                return Optional.empty();
            }
            // An unclosed quote or bracket is noticed only later; its start is the place to look.
            boolean unclosed = String.valueOf(e.getContext()).matches(".*(quoted scalar|flow (mapping|sequence))");
            (unclosed ? e.getContextMark() : e.getProblemMark()).ifPresent(mark -> locations.put("", mark));
            add(
                    "",
                    "This is not valid YAML: " + e.getProblem().replace('\n', ' ') + ". "
                            + (unclosed
                                    ? "Close the quote or bracket that opens here, and quote values that have commas."
                                    : "Indent with spaces, and quote a value that has \": \" in it or starts with a symbol."));
        } catch (YamlEngineException e) {
            add("", "This is not valid YAML: " + e.getMessage() + ".");
        } catch (StackOverflowError e) {
            add("", "The file is nested too deeply.");
        }
        return Optional.empty();
    }

    /**
     * Like {@link #parse}, for YAML that is walked freely and not bound to records. Empty if a key is given twice, of
     * which a reader would silently keep one, or if the tree is too large or too deep once its aliases are written out.
     */
    public Optional<Node> parseWhole(String text) {
        int known = mistakes.size();
        return parse(text).filter(root -> check(root, 0, MAX_NODES) >= 0 && mistakes.size() == known);
    }

    /** Gives what is left of {@code allowed} nodes after this one and those below it; negative if they pass a limit. */
    private int check(Node node, int depth, int allowed) {
        if (depth > MAX_DEPTH || allowed == 0) {
            add(
                    node,
                    "This is nested more than " + MAX_DEPTH + " deep, or has more than " + Wording.number(MAX_NODES)
                            + " values.");
            return -1;
        }
        List<Node> children = new ArrayList<>();
        if (node instanceof MappingNode mapping) {
            Set<String> keys = new HashSet<>();
            for (NodeTuple tuple : mapping.getValue()) {
                if (!(tuple.getKeyNode() instanceof ScalarNode key)) {
                    add(node, "A key is a single word. Put quotes around a value that starts with {{.");
                } else if (!keys.add(key.getValue())) {
                    add(key, Wording.quoted(key.getValue()) + " is given twice. Remove one.");
                }
                children.add(tuple.getValueNode());
            }
        } else if (node instanceof SequenceNode sequence) {
            children.addAll(sequence.getValue());
        }
        int left = allowed - 1;
        for (int i = 0; i < children.size() && left >= 0; i++) {
            left = check(children.get(i), depth + 1, left);
        }
        return left;
    }

    /** Fails with all the mistakes so far, if there are any. */
    public void requireSound() {
        if (!mistakes.isEmpty()) {
            throw Mistake.failure(mistakes());
        }
    }

    public static Node represent(Map<String, ?> tree) {
        return new StandardRepresenter(DumpSettings.builder().build()).represent(tree);
    }

    /** Records that the key at {@code path}, such as "/steps/0/filter", is located at {@code node}. */
    public void recordLocation(String path, Node node) {
        node.getStartMark().ifPresent(mark -> locations.put(path, mark));
    }

    /** Notes a mistake at {@code path}, or at the nearest key above it that is in the file. */
    public void add(String path, String message) {
        String known = path;
        while (!locations.containsKey(known) && !known.isEmpty()) {
            known = known.substring(0, known.lastIndexOf('/'));
        }
        add(locations.get(known), message);
    }

    /** Notes a mistake at the line and column where a node starts. */
    public void add(Node at, String message) {
        add(at.getStartMark().orElse(null), message);
    }

    private void add(@Nullable Mark mark, String message) {
        mistakes.add(new Mistake(
                file, mark == null ? 0 : mark.getLine() + 1, mark == null ? 0 : mark.getColumn() + 1, message));
    }

    /** Whether a mistake has been noted where a node starts. */
    public boolean hasMistakeAt(Node node) {
        return node.getStartMark().stream().anyMatch(mark -> mistakes.stream()
                .anyMatch(mistake -> mistake.line() == mark.getLine() + 1 && mistake.column() == mark.getColumn() + 1));
    }

    public List<Mistake> mistakes() {
        return mistakes.stream()
                .distinct()
                .sorted(Comparator.comparing(Mistake::line).thenComparing(Mistake::column))
                .toList();
    }

    public String file() {
        return file;
    }

    /** Takes over the mistakes that were found in a part of the file. */
    public void addAll(YamlDocument part) {
        mistakes.addAll(part.mistakes);
    }
}
