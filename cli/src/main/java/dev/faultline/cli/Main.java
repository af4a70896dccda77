package dev.faultline.cli;

import dev.faultline.model.BadInput;
import dev.faultline.model.Names;
import dev.faultline.vmi.Refusal;
import dev.faultline.vmi.UnknownSymbol;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** Parses the command line, and turns every failure into one message and an exit status. */
@Command(
        name = "faultline",
        description = "Benchmarks state machine replication under faults.",
        synopsisSubcommandLabel = "COMMAND",
        footer = {
            "",
            "Try:  faultline run examples/quickstart.yaml",
            "",
            "Exit status: 0 passed; 1 safety violated, an objective missed or an anomaly",
            "found; 2 bad input; 3 the harness failed; 130 a timed run was interrupted."
        })
public final class Main {
    static final int BAD_INPUT = 2;
    static final int HARNESS_FAILED = 3;
    /** A shell reports a process that a signal ended as this plus the signal's number. */
    static final int SIGNALLED = 128;

    private static final int SIGPIPE = 13;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    @Option(
            names = {"-V", "--version"},
            versionHelp = true,
            description = "Show the version.")
    boolean version;

    private Main() {}

    public static void main(String[] args) {
        System.exit(execute(Terminal.standard(), args));
    }

    static int execute(Terminal terminal, String... args) {
        try {
            int status = dispatch(terminal, args);
            terminal.flush();
            return status;
        } catch (UnknownSymbol unknown) {
            terminal.note("error: " + KmemCommand.explain(unknown).getMessage());
            return BAD_INPUT;
        } catch (BadInput | Refusal refusal) {
            terminal.note("error: " + refusal.getMessage());
            return BAD_INPUT;
        } catch (Terminal.OutputLost lost) {
            if ("Broken pipe".equals(lost.getMessage())) {
                return SIGNALLED + SIGPIPE;
            }
            terminal.note("error: cannot write standard output: " + lost.getMessage());
            return HARNESS_FAILED;
        } catch (IOException | UncheckedIOException e) {
            terminal.note("error: " + e.getMessage());
            return HARNESS_FAILED;
        } catch (Exception | Error bug) {
            var trace = new StringWriter();
            bug.printStackTrace(new PrintWriter(trace));
            terminal.note("error: the harness failed: " + trace.toString().strip());
            return HARNESS_FAILED;
        }
    }

    private static int dispatch(Terminal terminal, String[] args) throws Exception {
        CommandLine root = new CommandLine(new Main())
                .addSubcommand(new RunCommand(terminal))
                .addSubcommand(new CheckCommand(terminal))
                .addSubcommand(new ValidateCommand(terminal))
                .addSubcommand(new ListCommand(terminal))
                .addSubcommand(new TestCommand(terminal))
                .addSubcommand(new ReplayCommand(terminal))
                // SQL may begin with a comment, which looks like an option.
                .addSubcommand(new CommandLine(new QueryCommand(terminal)).setUnmatchedOptionsArePositionalParams(true))
                .addSubcommand(new ReportCommand(terminal))
                .addSubcommand(new OpenCommand(terminal))
                .addSubcommand(new FetchCommand(terminal))
                .addSubcommand(new ResultsCommand(terminal))
                .addSubcommand(new RemoveCommand(terminal))
                .addSubcommand(KmemCommand.withSubcommands(terminal))
                .setExpandAtFiles(false)
                .setOverwrittenOptionsAllowed(true);
        root.addSubcommand(new CompletionCommand(terminal, root));
        CommandLine command = parse(root, args.length > 0 && args[0].equals("help") ? asHelp(args) : args);
        if (root.isVersionHelpRequested()) {
            terminal.println("faultline " + Main.class.getPackage().getImplementationVersion());
        } else if (root.isUsageHelpRequested() || command.isUsageHelpRequested()) {
            terminal.print(command.getUsageMessage(CommandLine.Help.Ansi.OFF));
        } else if (command.getCommand() instanceof Callable<?> action) {
            return (Integer) action.call();
        } else {
            terminal.note(root.getUsageMessage(CommandLine.Help.Ansi.OFF).strip());
            return BAD_INPUT;
        }
        return 0;
    }

    /** Turns {@code help run} into {@code run --help}. */
    private static String[] asHelp(String[] args) {
        return Stream.concat(Stream.of(args).skip(1), Stream.of("--help")).toArray(String[]::new);
    }

    /** Returns the command that the arguments name. */
    private static CommandLine parse(CommandLine root, String[] args) {
        Set<String> commands = root.getSubcommands().keySet();
        if (args.length > 0 && !args[0].startsWith("-") && !commands.contains(args[0])) {
            throw Names.unknown("", "command", args[0], commands);
        }
        try {
            return root.parseArgs(args).asCommandLineList().getLast();
        } catch (ParameterException e) {
            CommandLine command = e.getCommandLine();
            String help = "see " + command.getCommandSpec().qualifiedName() + " --help";
            if (!(e instanceof UnmatchedArgumentException unmatched)) {
                throw new BadInput(String.valueOf(e.getMessage()), help);
            }
            String typed = unmatched.getUnmatched().getFirst();
            if (unmatched.isUnknownOption()) {
                List<String> known = command.getCommandSpec().options().stream()
                        .map(CommandLine.Model.OptionSpec::longestName)
                        .toList();
                throw Names.unknown("", "option", typed.split("=", 2)[0], known);
            }
            throw new BadInput(
                    "unexpected argument " + Names.quote(typed), "quote an argument that has spaces, or " + help);
        }
    }
}
