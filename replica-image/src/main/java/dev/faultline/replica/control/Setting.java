package dev.faultline.replica.control;

import dev.faultline.core.PluginJar;
import dev.faultline.model.BadInput;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** The environment variables of supervisors and the orchestrator. Unlike arguments, other users cannot read them. */
public enum Setting {
    SECRET,
    /** The result folder. */
    OUT,
    NAMESPACE,
    /** The Kubernetes node of a replica's pod. */
    NODE,
    /** The replica's id. */
    REPLICA,
    /** The number of a load generator beside the orchestrator's, from 1. */
    GENERATOR,
    /** The orchestrator's {@code host:port} for this supervisor or netem container. */
    ORCHESTRATOR,
    /** The URL of a check's coordinator, for its workers. */
    COORDINATOR,
    /** The address on which a supervisor and its replica listen. */
    POD_IP,
    /** The address on which the orchestrator listens; all by default. */
    BIND,
    STORAGE,
    /** For the replica's JVM, one on each line. */
    JVM_OPTIONS,
    /** Where the orchestrator listens for netem containers; not set if the pods have none. */
    NETEM_PORT,
    /** A folder of plug-in jars. */
    PLUGINS,
    /** The process whose descendant a local run's injector is. */
    TRACER,
    HTTP_PORT,
    CONTROL_PORT,
    REPLICA_PORT;

    public String variable() {
        return "FAULTLINE_" + name();
    }

    public Optional<String> find() {
        return Optional.ofNullable(System.getenv(variable())).filter(value -> !value.isBlank());
    }

    public String require() {
        return find().orElseThrow(() -> new BadInput(variable(), "this environment variable is not set", "set it"));
    }

    public int intOr(int fallback) {
        return find().map(Integer::parseInt).orElse(fallback);
    }

    public static List<PluginJar> plugins() {
        return PluginJar.in(PLUGINS.find().map(Path::of));
    }

    public static int replicaPort() {
        return REPLICA_PORT.intOr(7001);
    }

    /** Unresolved, since its name may appear only later. */
    public static InetSocketAddress orchestrator() {
        URI address = URI.create("tcp://" + ORCHESTRATOR.require());
        return InetSocketAddress.createUnresolved(address.getHost(), address.getPort());
    }

    public static byte[] secret() {
        return SECRET.require().getBytes(StandardCharsets.UTF_8);
    }
}
