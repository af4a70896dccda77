package dev.faultline.results;

import dev.faultline.model.status.Summary.Check;
import dev.faultline.model.status.Summary.Safety;
import dev.faultline.model.status.Summary.Violation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Compares what the replicas delivered, replied and held at equal positions. One thread owns it. */
public final class SafetyCheck implements Recorder {
    /** What the evidence so far shows. */
    public sealed interface Verdict {
        default Safety safety() {
            return switch (this) {
                case Held _ -> Safety.HELD;
                case Violated _, Breached _ -> Safety.VIOLATED;
                case Unknown _ -> Safety.UNKNOWN;
            };
        }

        /** A sentence; null if safety held. */
        default @Nullable String detail() {
            return switch (this) {
                case Held _ -> null;
                case Violated violated -> violated.message();
                case Breached breached -> breached.breach().message();
                case Unknown unknown -> unknown.reason();
            };
        }

        default @Nullable Violation violation() {
            return switch (this) {
                case Held _, Unknown _ -> null;
                case Violated violated -> new Violation(violated.position(), violated.differs(), violated.replicas());
                case Breached(var breach) -> new Violation(breach.position(), breach.check(), breach.replicas());
            };
        }
    }

    public record Held() implements Verdict {}

    /**
     * The lowest position that differs.
     *
     * @param sides the replicas behind each version; one that contradicts itself is on several sides
     */
    public record Violated(long position, Check differs, List<List<Integer>> sides) implements Verdict {
        public List<Integer> replicas() {
            return sides.stream().flatMap(List::stream).distinct().sorted().toList();
        }

        public String message() {
            String what = switch (differs) {
                case ORDER -> "delivered different requests";
                case REPLIES -> "gave different replies";
                default -> "held different states";
            };
            return "At position " + position + ", replicas " + what + ": "
                    + sides.stream().map(List::toString).collect(Collectors.joining(" against ")) + ".";
        }
    }

    /** The replicas agree, but on something wrong. */
    public record Breached(RunEvent.Breach breach) implements Verdict {}

    public record Unknown(String reason) implements Verdict {}

    /** One version of a position, and the replicas that reported it. */
    private record Claim(Check aspect, long hash, int executed, BitSet replicas) {}

    private final Map<Long, List<Claim>> claims = new HashMap<>();
    private final BitSet distrusted = new BitSet();
    private @Nullable Violated lowest;
    private RunEvent.@Nullable EvidenceLost lost;
    private RunEvent.@Nullable Breach breach;
    private long confirmed;
    private long executed;
    private boolean ended;
    private RunEvent.@Nullable GeneratorLost lostGenerator;

    @Override
    public void record(RunEvent event) {
        switch (event) {
            case RunEvent.Delivered delivered when trusts(delivered.replica()) -> compare(delivered);
            case RunEvent.StateHashed state when trusts(state.replica()) -> compare(state);
            case RunEvent.Distrusted liar -> distrusted.set(liar.replica());
            case RunEvent.EvidenceLost loss when lost == null && trusts(loss.replica()) -> lost = loss;
            case RunEvent.Confirmed batch -> confirmed += batch.intendedNs().length;
            case RunEvent.Breach found
            when breach == null || found.check().compareTo(breach.check()) < 0 -> breach = found;
            case RunEvent.GeneratorLost loss -> lostGenerator = loss;
            case RunEvent.Ended _ -> ended = true;
            default -> {}
        }
    }

    public Verdict verdict() {
        if (lowest != null) {
            return lowest;
        }
        if (breach != null) {
            return new Breached(breach);
        }
        if (!ended) {
            return new Unknown("The recording breaks off before the replicas' last evidence.");
        }
        if (lost != null) {
            return new Unknown("Evidence of replica " + lost.replica() + " may be missing: " + lost.reason());
        }
        if (lostGenerator != null) {
            return new Unknown(
                    "What the clients of load generator " + lostGenerator.generator() + " last saw is missing.");
        }
        // A reply quorum has a trusted replica in it, unless more than f are left out.
        if (executed < confirmed) {
            return new Unknown("Clients had " + confirmed
                    + " requests confirmed, but the evidence of trusted replicas covers only " + executed + ".");
        }
        return new Held();
    }

    boolean trusts(int replica) {
        return !distrusted.get(replica);
    }

    /** Takes evidence that was trusted when it arrived. */
    void compare(RunEvent.Delivered delivered) {
        if (claim(delivered.position(), delivered.replica(), Check.ORDER, delivered.batchHash(), 0)) {
            executed += delivered.executed();
        }
        claim(delivered.position(), delivered.replica(), Check.REPLIES, delivered.repliesHash(), delivered.executed());
    }

    void compare(RunEvent.StateHashed state) {
        claim(state.position(), state.replica(), Check.STATE, state.stateHash(), 0);
    }

    /** Frees the positions seen so far. The caller has no more evidence of any of them. */
    void forgetPositions() {
        claims.clear();
    }

    /** Returns whether this version is new. */
    private boolean claim(long position, int replica, Check aspect, long hash, int count) {
        List<Claim> known = claims.computeIfAbsent(position, _ -> new ArrayList<>(3));
        Claim same = null;
        boolean contradicted = false;
        for (Claim claim : known) {
            if (claim.aspect() == aspect && claim.hash() == hash && claim.executed() == count) {
                same = claim;
            } else if (claim.aspect() == aspect) {
                contradicted = true;
            }
        }
        boolean isNew = same == null;
        if (same == null) {
            same = new Claim(aspect, hash, count, new BitSet());
            known.add(same);
        }
        same.replicas().set(replica);
        if (contradicted && !followsLowest(position, aspect)) {
            lowest = new Violated(position, aspect, sides(known, aspect));
        }
        return isNew;
    }

    private boolean followsLowest(long position, Check aspect) {
        return lowest != null
                && (position == lowest.position()
                        ? aspect.compareTo(lowest.differs()) > 0
                        : position > lowest.position());
    }

    private static List<List<Integer>> sides(List<Claim> known, Check aspect) {
        return known.stream()
                .filter(claim -> claim.aspect() == aspect)
                .map(claim -> claim.replicas().stream().toArray())
                .sorted(Arrays::compare)
                .map(replicas -> Arrays.stream(replicas).boxed().toList())
                .toList();
    }
}
