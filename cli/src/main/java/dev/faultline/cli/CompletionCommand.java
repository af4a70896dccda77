package dev.faultline.cli;

import java.util.concurrent.Callable;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;

@Command(
        name = "completion",
        description = "Print the script that completes commands in bash and zsh.",
        footer = {"", "Example:", "  source <(faultline completion)"})
final class CompletionCommand implements Callable<Integer> {
    private final Terminal terminal;
    private final CommandLine root;

    CompletionCommand(Terminal terminal, CommandLine root) {
        this.terminal = terminal;
        this.root = root;
    }

    @Override
    public Integer call() {
        terminal.print(AutoComplete.bash(root.getCommandName(), root));
        return 0;
    }
}
