package dev.faultline.driver;

import dev.faultline.core.Report;
import dev.faultline.model.status.Summary.Check;
import dev.faultline.results.Recorder;
import dev.faultline.results.RunEvent;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.SequencedMap;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Holds what the replicas executed against what the clients sent and accepted. It looks at the first trusted report of
 * each position; the comparison of replicas covers the others. Its memory is that of the bundles in flight.
 */
final class Audit implements Recorder {
    /** A bundle that has yet to be both executed and confirmed. */
    private static final class Sent {
        final long requestsHash;

        @Nullable
        Executed executed;

        @Nullable
        Long acceptedHash;

        Sent(long requestsHash) {
            this.requestsHash = requestsHash;
        }
    }

    private record Executed(long position, int replica, long repliesHash) {}

    /** Consecutive positions that have been reported, with the requests that the state counted before and after. */
    private record Stretch(long first, long last, long totalBefore, long totalAfter) {}

    /** How long a reply that may come from liars alone waits for a trusted replica's, in bundles. */
    private static final int MAX_UNVOUCHED = 1 << 16;

    private final int replyQuorum;
    private final Recorder recorder;
    private final Witness witness;
    private final SequencedMap<BundleId, Sent> open = new LinkedHashMap<>();
    private final NavigableMap<Long, Stretch> stretches = new TreeMap<>(Map.of(0L, new Stretch(0, 0, 0, 0)));
    private final Deque<BundleId> unvouched = new ArrayDeque<>();
    private final BitSet distrusted = new BitSet();
    private final Set<Check> failed = EnumSet.noneOf(Check.class);
    private final long[] bundlesSent;
    private boolean evidenceLost;
    private boolean generatorLost;

    Audit(int replyQuorum, int generators, Recorder recorder) {
        bundlesSent = new long[generators];
        this.replyQuorum = replyQuorum;
        this.recorder = recorder;
        witness = new Witness(recorder);
    }

    void corrupted(int replica) {
        witness.corrupted(replica);
    }

    @Override
    public void record(RunEvent event) {
        if (event instanceof RunEvent.Distrusted liar) {
            distrusted.set(liar.replica());
        } else if (event instanceof RunEvent.EvidenceLost loss) {
            evidenceLost |= !distrusted.get(loss.replica());
        } else if (event instanceof RunEvent.GeneratorLost) {
            generatorLost = true;
        }
    }

    /** Takes each generator's bundles once, in their order. */
    void sent(BundleId id, long requestsHash) {
        bundlesSent[id.generator()]++;
        Sent early = open.putIfAbsent(id, new Sent(requestsHash));
        if (early != null && early.requestsHash != requestsHash) {
            invented(Objects.requireNonNull(early.executed));
        }
    }

    void accepted(BundleId id, long repliesHash) {
        witness.accepted(id, repliesHash);
        Sent sent = open.get(id);
        // It is accepted a second time if a client threw at the first.
        if (sent != null) {
            sent.acceptedHash = repliesHash;
            closeIfDone(id, sent);
        }
    }

    void clientSaw(String anomaly) {
        witness.misled();
        breach(Check.CLIENTS, null, List.of(), "What the clients saw is " + anomaly + ".");
    }

    void take(int replica, Report report) {
        if (distrusted.get(replica)) {
            return;
        }
        witness.take(replica, report);
        if (report instanceof Report.InvariantBroken(long position, String how)) {
            breach(Check.INVARIANT, position, replica, "broke the application's invariant: " + how);
        } else if (report instanceof Report.Delivered delivered && isFirstReport(delivered.position())) {
            delivered.bundles().forEach(bundle -> executed(bundle, delivered.position(), replica));
            countTotal(delivered, replica);
        }
    }

    private boolean isFirstReport(long position) {
        return position > 0
                && position > stretches.floorEntry(position).getValue().last();
    }

    private void executed(Report.Executed bundle, long position, int replica) {
        var id = new BundleId(bundle.generator(), bundle.sequence());
        var executed = new Executed(position, replica, bundle.repliesHash());
        if (id.generator() > 0 && id.generator() < bundlesSent.length && !wasSent(id)) {
            // A replica's report may overtake that of a generator in another process, which must then bear it out.
            open.putIfAbsent(id, new Sent(bundle.requestsHash()));
        }
        Sent sent = open.get(id);
        if (sent == null ? !wasSent(id) : sent.requestsHash != bundle.requestsHash()) {
            invented(executed);
        } else if (sent == null ? aTrustedReplicaVouches() : sent.executed != null) {
            breach(Check.REPEATED, position, replica, "executed bundle " + id + " a second time");
        } else if (sent != null) {
            sent.executed = executed;
            closeIfDone(id, sent);
        }
    }

    private boolean wasSent(BundleId id) {
        return id.generator() >= 0
                && id.generator() < bundlesSent.length
                && id.sequence() >= 0
                && id.sequence() < bundlesSent[id.generator()];
    }

    private void invented(Executed where) {
        breach(Check.INVENTED, where.position(), where.replica(), "executed requests that no client sent");
    }

    private void closeIfDone(BundleId id, Sent sent) {
        if (sent.executed == null && !aTrustedReplicaVouches()) {
            // Trusted evidence may never come. If it does not, the verdict is unknown.
            unvouched.addLast(id);
            if (unvouched.size() > MAX_UNVOUCHED) {
                open.remove(unvouched.removeFirst());
            }
        } else if (sent.executed != null && sent.acceptedHash != null) {
            open.remove(id);
            if (sent.acceptedHash != sent.executed.repliesHash()) {
                breach(
                        Check.ANSWERS,
                        sent.executed.position(),
                        sent.executed.replica(),
                        "gave bundle " + id + " other replies than its clients accepted");
            }
        }
    }

    /** A state counts the requests executed in it, so one that was rolled back shows at the next position. */
    private void countTotal(Report.Delivered delivered, int replica) {
        long position = delivered.position();
        var stretch = new Stretch(position, position, delivered.total() - delivered.executed(), delivered.total());
        Stretch before = stretches.floorEntry(position).getValue();
        if (before.last() == position - 1) {
            stretch = join(before, stretch, List.of(replica));
        }
        Stretch after = stretches.remove(position + 1);
        if (after != null) {
            stretch = join(stretch, after, List.of());
        }
        stretches.put(stretch.first(), stretch);
    }

    private Stretch join(Stretch earlier, Stretch later, List<Integer> reporter) {
        if (later.totalBefore() != earlier.totalAfter()) {
            breach(
                    later.totalBefore() < earlier.totalAfter() ? Check.LOST : Check.INVENTED,
                    later.first(),
                    reporter,
                    "Position " + later.first() + " was executed on a state that holds " + later.totalBefore()
                            + " requests, but the positions before it hold " + earlier.totalAfter() + ".");
        }
        return new Stretch(earlier.first(), later.last(), earlier.totalBefore(), later.totalAfter());
    }

    /** Called when all evidence is in, and all gaps in it have been recorded. */
    void close() {
        open.forEach((id, sent) -> {
            if (!wasSent(id) && !generatorLost) {
                invented(Objects.requireNonNull(sent.executed));
            }
        });
        if (!evidenceLost && aTrustedReplicaVouches()) {
            open.forEach((id, sent) -> {
                if (sent.acceptedHash != null) {
                    breach(
                            Check.LOST,
                            null,
                            List.of(),
                            "Bundle " + id + " was confirmed, but it is at no position of the log.");
                }
            });
        }
    }

    private boolean aTrustedReplicaVouches() {
        return distrusted.cardinality() < replyQuorum;
    }

    private void breach(Check check, long position, int replica, String deed) {
        breach(
                check,
                position,
                List.of(replica),
                "At position " + position + ", replica " + replica + " " + deed + ".");
    }

    /** Only the first of each kind is recorded: the rest are mostly its effects. */
    private void breach(Check check, @Nullable Long position, List<Integer> replicas, String message) {
        if (failed.add(check)) {
            recorder.record(new RunEvent.Breach(check, position, replicas, message));
        }
    }
}
