package dev.faultline.orchestrator;

import dev.faultline.replica.InjectorMain;
import dev.faultline.replica.control.Jvm;
import dev.faultline.replica.control.Setting;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * A child of this process that keeps nothing after the run's end, and ends when its standard input does. Each {@code
 * onExit} hears of that end, whenever and however it comes.
 */
final class LocalHelper {
    private final Process process;

    private LocalHelper(Process process) {
        this.process = process;
    }

    /** The one injector of a local run. */
    static LocalHelper injector(
            LocalSupervisors supervisors,
            int replicas,
            Map<Setting, String> settings,
            Path log,
            Consumer<String> onExit)
            throws IOException {
        List<String> command = new ArrayList<>(Jvm.injector());
        command.addAll(List.of(InjectorMain.LOCAL, String.valueOf(supervisors.pid()), String.valueOf(replicas)));
        return new LocalHelper(LocalSupervisors.launch(command, settings, log, "The injector", onExit));
    }

    static LocalHelper generator(int number, Map<Setting, String> settings, Path log, Consumer<String> onExit)
            throws IOException {
        List<String> command = new ArrayList<>(Jvm.generator());
        command.add(GeneratorMain.LOCAL);
        var own = new HashMap<>(settings);
        own.put(Setting.GENERATOR, String.valueOf(number));
        return new LocalHelper(LocalSupervisors.launch(command, own, log, "Load generator " + number, onExit));
    }

    void end() {
        process.destroyForcibly().onExit().join();
    }
}
