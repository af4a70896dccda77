package dev.faultline.benchmarks;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.concurrent.Callable;
import org.agrona.IoUtil;
import picocli.CommandLine;

/** The program behind {@code scripts/benchmark}. */
@CommandLine.Command(
        name = "scripts/benchmark",
        description = "Runs Faultline and its peers in turn, and prints medians and ratios.")
public final class Main implements Callable<Integer> {

    private static final int MOST_DOUBLINGS = 2;
    private static final int BAD_INPUT = 2;
    /** In memory, as Aeron's manual advises for its buffers. */
    private static final Path PEERS_FOLDER = Path.of("/dev/shm");

    @CommandLine.Option(names = "--help", usageHelp = true, description = "Show this help.")
    boolean help;

    @CommandLine.Option(names = "--rounds", description = "How often each case runs (3).")
    int rounds = 3;

    @CommandLine.Option(names = "--json", description = "Print one JSON document.")
    boolean json;

    @CommandLine.Parameters(paramLabel = "CASE", description = "A case from below, or a group (peak and light).")
    List<String> wanted = List.of("peak", "light");

    private final List<Case> known;

    private Main(List<Case> known) {
        this.known = known;
    }

    public static void main(String[] args) {
        List<Case> cases = Case.all(Path.of(System.getProperty("faultline")));
        var command = new CommandLine(new Main(cases));
        command.getCommandSpec()
                .usageMessage()
                .footer(cases.stream().map(known -> "  " + known.name()).toArray(String[]::new));
        System.exit(command.execute(args));
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        for (String name : wanted) {
            if (known.stream()
                    .noneMatch(one -> one.name().equals(name) || one.group().equals(name))) {
                System.err.println("There is no case " + name + "; --help lists them.");
                return BAD_INPUT;
            }
        }
        if (rounds < 1) {
            System.err.println("--rounds must be at least 1.");
            return BAD_INPUT;
        }
        var samples = new LinkedHashMap<String, List<Sample>>();
        for (int round = 1; round <= rounds; round++) {
            for (Case next : known) {
                if (wanted.contains(next.name()) || wanted.contains(next.group())) {
                    Sample sample = runUntilSteady(next);
                    System.err.printf("round %d of %d, %s: %s%n", round, rounds, next.name(), sample);
                    samples.computeIfAbsent(next.name(), _ -> new ArrayList<>()).add(sample);
                }
            }
        }
        var comparison = Comparison.of(
                machine(),
                samples.entrySet().stream()
                        .map(entry -> Outcome.of(entry.getKey(), entry.getValue()))
                        .toList());
        System.out.println(json ? new ObjectMapper().writeValueAsString(comparison) : comparison.table());
        return 0;
    }

    private static Sample runUntilSteady(Case next) throws IOException, InterruptedException {
        Sample sample = run(next, next.warmupSeconds());
        for (int doublings = 1; !sample.steady() && doublings <= MOST_DOUBLINGS; doublings++) {
            System.err.printf("%s still rose: %s; again, with twice the warm-up%n", next.name(), sample.confirmed());
            sample = run(next, next.warmupSeconds() << doublings);
        }
        return sample;
    }

    private static Sample run(Case next, int warmupSeconds) throws IOException, InterruptedException {
        Path folder = next.contender() instanceof Peer
                ? Files.createTempDirectory(PEERS_FOLDER, "faultline-benchmark-")
                : Files.createTempDirectory("faultline-benchmark-");
        // The peers' logs take gigabytes of memory, which an interrupted benchmark must give back too.
        var cleaner = new Thread(() -> {
            ProcessHandle.current().children().forEach(ProcessHandle::destroyForcibly);
            IoUtil.delete(folder.toFile(), true);
        });
        Runtime.getRuntime().addShutdownHook(cleaner);
        try {
            return next.contender().run(next.load(), warmupSeconds, next.seconds(), folder);
        } catch (IOException e) {
            throw new IOException(next.name() + ": " + e.getMessage(), e);
        } finally {
            IoUtil.delete(folder.toFile(), true);
            Runtime.getRuntime().removeShutdownHook(cleaner);
        }
    }

    private static String machine() throws IOException {
        String processor = Files.readAllLines(Path.of("/proc/cpuinfo")).stream()
                .filter(line -> line.startsWith("model name"))
                .map(line -> line.substring(line.indexOf(':') + 1).strip())
                .findFirst()
                .orElse(System.getProperty("os.arch"));
        return "%d cores of %s, %s %s"
                .formatted(
                        Runtime.getRuntime().availableProcessors(),
                        processor,
                        System.getProperty("java.vendor"),
                        Runtime.version());
    }
}
