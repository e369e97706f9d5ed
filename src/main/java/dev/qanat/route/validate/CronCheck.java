package dev.qanat.route.validate;

import static dev.qanat.definition.route.Nodes.all;
import static dev.qanat.definition.route.Nodes.get;
import static dev.qanat.definition.route.Nodes.text;

import dev.qanat.definition.Cron;
import dev.qanat.definition.bind.YamlDocument;
import dev.qanat.definition.route.EndpointAddress;
import dev.qanat.failure.Wording;
import java.text.ParseException;
import java.util.List;
import java.util.stream.Stream;
import org.quartz.CronExpression;
import org.snakeyaml.engine.v2.nodes.Node;

/** Checks the crons that go to Quartz as they are written. Only a dataflow's triggers may be in Unix's syntax. */
final class CronCheck {
    private CronCheck() {}

    /** {@code route} is an item of a file, and no trigger. */
    static void check(Node route, YamlDocument document) {
        all(route)
                .flatMap(node -> EndpointAddress.of(get(node, "from")).stream())
                .filter(from -> from.scheme().equals("quartz"))
                .flatMap(from -> Stream.ofNullable(from.option("cron")))
                .filter(cron -> !text(cron).contains("{{"))
                .forEach(cron -> parse(cron, document));
    }

    private static void parse(Node written, YamlDocument document) {
        // Camel takes a + for a space, under parameters too.
        String cron = text(written).replace('+', ' ');
        try {
            CronExpression.validateExpression(cron);
        } catch (ParseException e) {
            List<String> meant = Cron.expressions(cron);
            document.add(
                    written,
                    "Quartz cannot read this cron: " + Wording.oneLine(String.valueOf(e.getMessage()))
                            + ". Give second, minute, hour, day, month and day of the week, as in "
                            + Wording.quoted(meant.size() == 1 ? meant.get(0) : "0 0 6 ? * MON-FRI") + ".");
        }
    }
}
