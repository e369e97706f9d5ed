package dev.qanat.cli;

import static java.util.Objects.requireNonNull;

import dev.qanat.failure.Failure;
import dev.qanat.failure.Wording;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code qanat help}. */
@Command(description = "Show a command's options and an example.", footer = "%nExample: qanat help run")
final class HelpCommand extends Subcommand {
    @Parameters(paramLabel = "COMMAND", arity = "0..1", description = "All are listed if it is left out.")
    @Nullable
    String name;

    @Override
    public Integer call() {
        if (name != null && !Qanat.COMMANDS.containsKey(name)) {
            throw Failure.definition("Cannot find the command " + Wording.quoted(name) + ". "
                    + Wording.suggestion(name, Qanat.COMMANDS.keySet()));
        }
        CommandLine line = qanat.commandLine(each -> true);
        (name == null ? line : requireNonNull(line.getSubcommands().get(name))).usage(qanat.out);
        return 0;
    }
}
