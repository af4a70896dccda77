package dev.faultline.simulator;

import dev.faultline.core.Conditions;
import dev.faultline.core.Report;
import dev.faultline.core.Seeds;
import dev.faultline.core.memory.OwnVariable;
import dev.faultline.core.memory.Shot;
import dev.faultline.core.storage.Journal;
import dev.faultline.core.storage.MemoryJournal;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A replica's machine: it keeps the disk, and kills and starts the process as a supervisor would. */
final class SimulatedHost {
    private static final int SEGMENT_BYTES = 256 << 10;

    private final World world;
    private final int self;

    private final Transit transit;
    private final Consumer<Report> driver;
    private final Journal disk = new MemoryJournal(SEGMENT_BYTES);
    private @Nullable SimulatedProcess process;

    SimulatedHost(World world, int self, Transit transit, Consumer<Report> driver) {
        this.world = world;
        this.self = self;
        this.transit = transit;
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
            long seed = Seeds.stream(world.deployment().plan().seed(), "process", conditions.version())
                    .nextLong();
            process =
                    new SimulatedProcess(world, self, conditions, disk, new Uplink(world, self, seed, transit), driver);
        }
        world.settled(self);
    }

    private void kill() {
        if (process != null) {
            process.kill();
            process = null;
            world.nodes().killed(self);
            driver.accept(new Report.Exited(true, "a crash fault"));
        }
    }

    void receive(Transit.Parcel parcel) {
        if (process != null) {
            process.receive(parcel);
        }
    }

    void inject(Shot shot) {
        driver.accept(Optional.ofNullable(process)
                .flatMap(SimulatedProcess::declaredState)
                .map(state -> state.segments().get(shot.symbol()))
                .map(variable -> shot.fireAt(new OwnVariable(variable), Optional.empty()))
                .orElseGet(() -> new Report.NotInjected(shot.id(), "no running process declares " + shot.symbol())));
    }

    void finish() {
        if (process != null) {
            process.finish();
        } else {
            driver.accept(new Report.Finished());
        }
    }
}
