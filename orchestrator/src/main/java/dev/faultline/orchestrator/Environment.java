package dev.faultline.orchestrator;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;

/** The versions and the hardware that a result records. */
public final class Environment {
    private Environment() {}

    public static Map<String, String> describe() {
        Map<String, String> facts = new LinkedHashMap<>();
        facts.put(
                "faultline",
                Objects.requireNonNullElse(Environment.class.getPackage().getImplementationVersion(), "unpackaged"));
        facts.put("java", System.getProperty("java.vm.vendor") + " " + Runtime.version());
        facts.put(
                "os",
                System.getProperty("os.name") + " " + System.getProperty("os.version") + " "
                        + System.getProperty("os.arch"));
        facts.put("cpus", String.valueOf(Runtime.getRuntime().availableProcessors()));
        return facts;
    }
}
