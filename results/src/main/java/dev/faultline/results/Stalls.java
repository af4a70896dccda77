package dev.faultline.results;

import dev.faultline.results.History.Activation;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Finds the longest times with a request waiting and none confirmed: in the run, and for each fault. The warm-up's
 * requests count too, since a closed loop that is stuck on them offers no others.
 */
final class Stalls implements Recorder {
    /** @param ended false if it lasted to the end of the drain */
    record Stall(long startNs, long endNs, boolean ended) {
        long lengthNs() {
            return endNs - startNs;
        }
    }

    /**
     * The time in which stalls are put down to one fault. It lasts until a later fault is due, but at least until a
     * request that was due under this one has been confirmed: only then has its effect had time to show.
     */
    private static final class Window {
        final long plannedNs;
        final long startNs;
        final long liftedNs;
        long nextFaultNs = Long.MAX_VALUE;
        long servedNs = Long.MAX_VALUE;
        long longestPartNs = -1;

        @Nullable
        Stall longest;

        Window(long plannedNs, long startNs, long liftedNs) {
            this.plannedNs = plannedNs;
            this.startNs = startNs;
            this.liftedNs = liftedNs;
        }

        long untilNs() {
            return Math.max(nextFaultNs, servedNs);
        }

        /** A stall competes with its part in the window, or the gap before the next fault would bring that one's stall. */
        void consider(Stall stall) {
            long partNs = Math.min(stall.endNs(), untilNs()) - stall.startNs();
            if (partNs > longestPartNs) {
                longestPartNs = partNs;
                longest = stall;
            }
        }
    }

    /** Finds, in a first pass, the batches that were recorded after the confirmation of one that was due later. */
    static final class Overtaken implements Recorder {
        private final List<Long> dueNs = new ArrayList<>();
        private long servedDueNs = Long.MIN_VALUE;

        @Override
        public void record(RunEvent event) {
            if (event instanceof RunEvent.Offered offered && !inTime(offered)) {
                dueNs.add(offered.intendedNs()[0]);
            } else if (event instanceof RunEvent.Confirmed confirmed) {
                servedDueNs = Math.max(servedDueNs, confirmed.intendedNs()[0]);
            }
        }

        private boolean inTime(RunEvent.Offered offered) {
            return offered.intendedNs()[0] >= servedDueNs;
        }
    }

    private final Map<Integer, Window> windows = new HashMap<>();
    private final Deque<Window> coming = new ArrayDeque<>();
    private final List<Window> current = new ArrayList<>();
    private final Overtaken order = new Overtaken();

    /** The number of unconfirmed batches by the time that their first request was due. */
    private final NavigableMap<Long, Integer> waiting = new TreeMap<>();

    private long confirmedNs = Long.MIN_VALUE;
    private @Nullable Stall longest;
    private @Nullable Stall outage;

    Stalls(List<Activation> activations, Overtaken overtaken) {
        // A request waits from when it is due, however late it is sent and recorded.
        overtaken.dueNs.forEach(this::addWaiting);
        List<Activation> applied = activations.stream()
                .filter(activation -> activation.appliedNs() != null)
                .sorted(Comparator.comparingLong(Stalls::startOf))
                .toList();
        for (Activation activation : applied) {
            // Lifting a memory fault undoes nothing.
            Long liftedNs = activation.fired().kind().equals("memory") ? null : activation.liftedNs();
            var window = new Window(
                    activation.fired().plannedNs(),
                    startOf(activation),
                    Objects.requireNonNullElse(liftedNs, Long.MAX_VALUE));
            windows.put(activation.fired().activation(), window);
            coming.add(window);
        }
        var planned = new TreeSet<Long>();
        coming.forEach(window -> planned.add(window.plannedNs));
        coming.forEach(window ->
                window.nextFaultNs = Objects.requireNonNullElse(planned.higher(window.plannedNs), Long.MAX_VALUE));
    }

    private static long startOf(Activation applied) {
        return Objects.requireNonNull(applied.appliedNs());
    }

    @Override
    public void record(RunEvent event) {
        if (event instanceof RunEvent.Offered offered && order.inTime(offered)) {
            addWaiting(offered.intendedNs()[0]);
        } else if (event instanceof RunEvent.Confirmed confirmed) {
            order.record(confirmed);
            if (confirmed.atNs() < confirmedNs) {
                throw new IllegalStateException(
                        "In the recording, time runs backwards at request " + confirmed.firstRequest());
            }
            if (confirmed.atNs() > confirmedNs) {
                waitedUntil(confirmed.atNs(), true);
            }
            confirmedNs = confirmed.atNs();
            long latestDueNs = confirmed.intendedNs()[confirmed.intendedNs().length - 1];
            for (Window window : current) {
                if (latestDueNs >= window.startNs) {
                    window.servedNs = Math.min(window.servedNs, confirmedNs);
                }
            }
            waiting.computeIfPresent(confirmed.intendedNs()[0], (_, batches) -> batches == 1 ? null : batches - 1);
        }
    }

    /** Counts the stall that is still open. */
    void end(long endNs) {
        // A generator that hears late of a sudden end offers requests after it.
        if (!waiting.isEmpty() && waiting.firstKey() <= endNs) {
            waitedUntil(endNs, false);
        }
    }

    /** The stall that never ended, whichever fault it is put down to. */
    @Nullable
    Stall outage() {
        return outage;
    }

    /** From time zero on; null if no request waited then. */
    @Nullable
    Stall longest() {
        return longest;
    }

    /** From the fault's start on; null if it was never applied, or held up no request. */
    @Nullable
    Stall longestOf(Activation activation) {
        Window window = windows.get(activation.fired().activation());
        return window == null ? null : window.longest;
    }

    /** From the fault's start to the end of its longest stall: zero if it held up nothing, null if that has no end. */
    @Nullable
    Long recoveryNs(Activation activation) {
        Stall stall = longestOf(activation);
        if (stall == null) {
            return activation.appliedNs() == null ? null : 0L;
        }
        return stall.ended() ? stall.endNs() - startOf(activation) : null;
    }

    private void addWaiting(long dueNs) {
        waiting.merge(dueNs, 1, Integer::sum);
    }

    private void waitedUntil(long endNs, boolean ended) {
        long oldestDueNs = waiting.firstKey();
        long startNs = Math.max(confirmedNs, oldestDueNs);
        if (!ended) {
            outage = new Stall(startNs, endNs, false);
        }
        if (endNs > 0 && (longest == null || endNs - Math.max(startNs, 0) > longest.lengthNs())) {
            longest = new Stall(Math.max(startNs, 0), endNs, ended);
        }
        while (!coming.isEmpty() && coming.getFirst().startNs <= endNs) {
            current.add(coming.removeFirst());
        }
        current.removeIf(window -> window.untilNs() <= startNs);
        for (Window window : current) {
            // Over slow links a short fault is lifted before its stall begins.
            if (oldestDueNs < window.liftedNs) {
                window.consider(new Stall(Math.max(startNs, window.startNs), endNs, ended));
            }
        }
    }
}
