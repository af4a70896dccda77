package dev.faultline.simulator;

import dev.faultline.core.Conditions;
import dev.faultline.core.Node;
import dev.faultline.driver.Directive;
import dev.faultline.driver.Dispatch;
import dev.faultline.driver.Generator;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.function.Consumer;

/** A load generator beside the driver's own. Like a real one, it has a clock that is not the driver's. */
final class SimulatedGenerator {
    private final Agenda agenda;
    private final DriverSteps steps;
    private final Uplink links;
    private final long lead;
    private final Agenda.Alarm turn;
    private final Generator generator;

    SimulatedGenerator(World world, int id, Uplink links, DriverSteps steps, Consumer<Dispatch.Parcel> run) {
        this.steps = steps;
        this.links = links;
        agenda = world.agenda();
        lead = Duration.ofHours(id).toNanos();
        turn = agenda.alarm(this::endTurn);
        generator = new Generator(
                world.deployment(),
                id,
                steps.noting(links),
                links::overflowed,
                new TokenCrypto(0, _ -> {}),
                () -> agenda.nanoTime() + lead,
                parcel -> agenda.at(agenda.nanoTime(), () -> run.accept(parcel)));
    }

    void apply(Conditions conditions) {
        links.configure(conditions.links());
    }

    void obey(Directive directive) {
        generator.obey(directive);
        turn.ringBy(agenda.nanoTime());
    }

    void receive(int from, byte[] message) {
        generator.receive(from, ByteBuffer.wrap(message));
        turn.ringBy(agenda.nanoTime());
    }

    private void endTurn() {
        long deadline = generator.endTurn();
        steps.endTurn();
        turn.ringBy(deadline == Node.NEVER ? deadline : deadline - lead);
    }
}
