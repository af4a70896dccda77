package dev.faultline.cli.fetch;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.faultline.model.BadInput;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The user's kubectl, which knows their cluster and every way of logging in to it, and adds no library to the command. */
final class Kubectl {
    static final ObjectMapper JSON = new ObjectMapper();

    private final List<String> prefix;

    /** kubectl ended with an error; the message is what it printed. */
    static final class Failure extends IOException {
        private static final long serialVersionUID = 1;

        /** That of {@code exec} is its command's. */
        final int status;

        private Failure(String printed, int status) {
            super(printed);
            this.status = status;
        }

        boolean lacksDefinition() {
            return Objects.toString(getMessage())
                    .matches(".*(doesn't have a resource type|could not find the requested|no matches for kind).*");
        }
    }

    /** @param namespace null for that of the current context */
    Kubectl(@Nullable String namespace) {
        this("kubectl", namespace);
    }

    Kubectl(String program, @Nullable String namespace) {
        prefix = namespace == null ? List.of(program) : List.of(program, "--namespace=" + namespace);
    }

    String run(String... arguments) throws IOException, InterruptedException {
        return run("", Redirect.PIPE, List.of(arguments));
    }

    /** The items of a listing. */
    List<JsonNode> list(String... what) throws IOException, InterruptedException {
        List<String> arguments = Stream.concat(Stream.of("get", "--output=json"), Stream.of(what))
                .toList();
        return JSON.readTree(run("", Redirect.PIPE, arguments))
                .path("items")
                .valueStream()
                .toList();
    }

    /** @param object as in {@code pod/NAME} */
    Optional<JsonNode> get(String object) throws IOException, InterruptedException {
        return Optional.of(JSON.readTree(run("get", object, "--ignore-not-found", "--output=json")))
                .filter(JsonNode::isObject);
    }

    /** Returns the object as it was stored. */
    JsonNode create(JsonNode object) throws IOException, InterruptedException {
        return JSON.readTree(run(object.toString(), Redirect.PIPE, List.of("create", "--filename=-", "--output=json")));
    }

    void delete(String object) throws IOException, InterruptedException {
        run("delete", object, "--ignore-not-found", "--wait=false");
    }

    void save(Path file, String... arguments) throws IOException, InterruptedException {
        run("", Redirect.to(file.toFile()), List.of(arguments));
    }

    private String run(String input, Redirect output, List<String> arguments) throws IOException, InterruptedException {
        Process process = start(output, arguments);
        try {
            var errors = new FutureTask<>(
                    () -> process.errorReader(StandardCharsets.UTF_8).readAllAsString());
            Thread.startVirtualThread(errors);
            try (var writer = process.outputWriter(StandardCharsets.UTF_8)) {
                writer.write(input);
            }
            String printed = process.inputReader(StandardCharsets.UTF_8).readAllAsString();
            if (process.waitFor() != 0) {
                throw new Failure(
                        "kubectl " + arguments.getFirst() + ": " + withoutLogLines(errors.get()), process.exitValue());
            }
            return printed;
        } catch (ExecutionException e) {
            throw new IOException(e);
        } finally {
            process.destroy();
        }
    }

    Process start(Redirect output, List<String> arguments) {
        try {
            return new ProcessBuilder(
                            Stream.concat(prefix.stream(), arguments.stream()).toList())
                    .redirectOutput(output)
                    .start();
        } catch (IOException e) {
            throw new BadInput("this command needs kubectl, which did not start", "install it, and put it on PATH");
        }
    }

    /** kubectl logs each of its attempts before it gives the error itself. */
    private static String withoutLogLines(String errors) {
        return errors.lines()
                .filter(line -> !line.matches("[EW]\\d{4} .*"))
                .collect(Collectors.joining(" "))
                .strip();
    }
}
