package dev.faultline.cli;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option {@code -n} of a command that works on a cluster. */
final class NamespaceOption {
    @Option(
            names = {"-n", "--namespace"},
            paramLabel = "NAMESPACE",
            description = "The namespace in the cluster. Default: that of kubectl's context.")
    @Nullable
    String name;
}
