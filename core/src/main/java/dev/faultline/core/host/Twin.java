package dev.faultline.core.host;

import dev.faultline.api.AlgorithmProvider;
import dev.faultline.api.Bundle;
import dev.faultline.core.Conditions;
import dev.faultline.core.Report;
import dev.faultline.core.lies.Letter;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A second instance of a replica, with the same keys and the same trusted counter. It starts from a copy of the
 * replica's storage, as after a restart, and what it writes there ends with it.
 */
final class Twin<M> {
    private final Turns<M> turns;
    private final HostContext<M> context;
    private final List<Report> reports = new ArrayList<>();
    private final List<Letter> letters = new ArrayList<>();
    private final List<Bundle> offered = new ArrayList<>();
    private @Nullable Bundle previous;
    private boolean previousIsOwed;

    /** The original must be between two turns. */
    Twin(AlgorithmProvider<M> algorithm, HostContext<?> original, Conditions conditions) {
        context = original.twin(algorithm.messageType(), conditions, reports::add);
        context.mailroom.divert(letters::add);
        turns = new Turns<>(context, algorithm.create(context));
        turns.start();
        original.pool.all().reversed().forEach(this::offer);
    }

    String event() {
        return turns.event();
    }

    /** Takes a message that the original has let in and counted. */
    void overhear(int from, ByteBuffer message) {
        if (from >= context.replicas()) {
            reorder(Turns.BUNDLES.decode(message));
        } else {
            turns.receive(from, message);
        }
    }

    /** Takes a message from another twin, which the replica's own mailroom has yet to let in. */
    void receive(int from, ByteBuffer message, Mailroom door) {
        turns.receive(from, message, door);
    }

    /**
     * Given the same requests, the twins would propose the same. So this one gets each pair of bundles in reverse, and
     * while it waits for the second an old one again: it has something else to propose whenever the original has.
     */
    private void reorder(Bundle bundle) {
        if (previousIsOwed) {
            offer(bundle);
        }
        if (previous != null) {
            offer(previous);
        }
        previous = bundle;
        previousIsOwed = !previousIsOwed;
    }

    private void offer(Bundle bundle) {
        context.pool.remove(bundle);
        context.pool.add(bundle);
        offered.add(bundle);
        turns.noteRequests();
    }

    /** Ends the turn, hands over its evidence and its letters, and returns when more will be due. */
    long end(List<Report> evidence, List<Letter> written) {
        long deadline = turns.end(reports);
        // One that has run would wait for ever, and the twin would blame the leader.
        offered.stream().filter(context.execution::hasExecuted).forEach(context.pool::remove);
        offered.clear();
        // The harness finds the leader from one view for each replica.
        reports.stream().filter(report -> !(report instanceof Report.InView)).forEach(evidence::add);
        reports.clear();
        written.addAll(letters);
        letters.clear();
        return deadline;
    }
}
