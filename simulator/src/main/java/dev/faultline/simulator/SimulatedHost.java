package dev.faultline.simulator;

import dev.faultline.core.Conditions;
import dev.faultline.core.Deployment;
import dev.faultline.core.Report;
import dev.faultline.core.Seeds;
import dev.faultline.core.storage.Journal;
import dev.faultline.core.storage.MemoryJournal;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A replica's machine: it keeps the disk, and kills and starts the process as a supervisor would. */
final class SimulatedHost {
    private static final int SEGMENT_BYTES = 256 << 10;

    private final Deployment deployment;
    private final int self;
    private final Agenda agenda;
    private final Uplink.Fabric fabric;
    private final Consumer<Report> driver;
    private final Journal disk = new MemoryJournal(SEGMENT_BYTES);
    private @Nullable SimulatedProcess process;

    SimulatedHost(Deployment deployment, int self, Agenda agenda, Uplink.Fabric fabric, Consumer<Report> driver) {
        this.deployment = deployment;
        this.self = self;
        this.agenda = agenda;
        this.fabric = fabric;
        this.driver = driver;
    }

    void apply(Conditions conditions) {
        if (conditions.down()) {
            kill();
            driver.accept(new Report.Applied(conditions.version()));
        } else if (process != null) {
            process.apply(conditions);
        } else {
            // Seeded by the version, so that a restarted replica's links do not repeat their draws.
            long seed = Seeds.stream(deployment.plan().seed(), "process", conditions.version())
                    .nextLong();
            process = new SimulatedProcess(
                    deployment, self, conditions, disk, agenda, new Uplink(self, seed, agenda, fabric), driver);
        }
    }

    private void kill() {
        if (process != null) {
            process.kill();
            process = null;
            driver.accept(new Report.Exited(true, "a crash fault"));
        }
    }

    void receive(int from, byte[] message) {
        if (process != null) {
            process.receive(from, message);
        }
    }

    void finish() {
        if (process != null) {
            process.finish();
        } else {
            driver.accept(new Report.Finished());
        }
    }
}
