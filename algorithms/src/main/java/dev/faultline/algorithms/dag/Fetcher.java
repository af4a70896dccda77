package dev.faultline.algorithms.dag;

import dev.faultline.algorithms.common.BackOff;
import dev.faultline.algorithms.common.Settings;
import dev.faultline.api.Context;
import dev.faultline.api.Parameter;
import dev.faultline.api.Timer;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Fetches vertices that a peer has shown to have and that do not arrive by themselves. It asks one peer at a time, and
 * stays with it while the answers bring something new.
 */
final class Fetcher {
    static final Parameter.Time FETCH_DELAY = new Parameter.Time(
            "fetchDelay", Duration.ofMillis(20), "how long a vertex may be missing before a peer is asked for it");

    /** From far behind, the ledger's entries are the cheaper way forward, so they get a head start. */
    private static final Duration HEAD_START = Duration.ofMillis(500);

    /** A peer has the vertices {@code first} and {@code last}, and this replica has lacked the first since then. */
    private record Claim(Slot first, long since, Slot last) {}

    private final Context<? super Upkeep> context;
    private final Dag dag;
    private final Archive archive;
    private final Duration delay;
    private final Timer timer;
    private final List<BackOff> patience;
    private final Map<Integer, Claim> claims = new HashMap<>();
    private int source;
    private boolean asking;

    Fetcher(Context<? super Upkeep> context, Settings settings, Dag dag, Archive archive) {
        this.context = context;
        this.dag = dag;
        this.archive = archive;
        delay = context.parameters().get(FETCH_DELAY);
        timer = context.timer("fetch", this::onTimer);
        patience = Stream.generate(() -> settings.newFetchTimeout(4))
                .limit(context.replicas())
                .toList();
        source = context.self();
    }

    /** Notes that the peer has a vertex and its history. */
    void onShown(int peer, Slot slot) {
        if (dag.isSettled(slot)) {
            return;
        }
        claims.merge(
                peer,
                new Claim(slot, context.nanoTime(), slot),
                (old, _) -> slot.round() > old.last().round() ? new Claim(old.first(), old.since(), slot) : old);
        if (!timer.isRunning()) {
            timer.start(delay);
        }
    }

    void onAnswer(int peer, boolean useful) {
        if (asking && peer == source) {
            asking = false;
            patience.get(source).reset();
            if (!useful) {
                dropSource();
            }
            askNext();
        }
    }

    private void onTimer() {
        if (asking) {
            asking = false;
            patience.get(source).increase();
            dropSource();
        }
        askNext();
    }

    private void dropSource() {
        claims.remove(source);
        source = (source + 1) % context.replicas();
    }

    private void askNext() {
        long now = context.nanoTime();
        claims.replaceAll((_, old) -> dag.isSettled(old.first()) ? new Claim(old.last(), now, old.last()) : old);
        claims.values().removeIf(claim -> dag.isSettled(claim.first()));
        for (int step = 0; step < context.replicas(); step++) {
            int peer = (source + step) % context.replicas();
            Claim claim = claims.get(peer);
            if (claim != null && isDue(claim, now)) {
                source = peer;
                asking = true;
                long lastRound = Math.min(claim.last().round(), dag.lastAdmittedRound());
                context.send(peer, archive.request(dag.horizon(), lastRound, dag.held()));
                timer.start(Duration.ofNanos(patience.get(peer).nanos()));
                return;
            }
        }
        if (claims.isEmpty()) {
            timer.stop();
        } else {
            timer.start(delay);
        }
    }

    private boolean isDue(Claim claim, long now) {
        return now - claim.since() >= (claim.first().round() > dag.lastAdmittedRound() ? HEAD_START : delay).toNanos();
    }
}
