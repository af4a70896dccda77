package dev.faultline.algorithms.minbft;

import dev.faultline.algorithms.common.BackOff;
import dev.faultline.algorithms.minbft.Certified.Proposal;
import dev.faultline.algorithms.minbft.Message.FetchBatch;
import dev.faultline.algorithms.minbft.Message.Prepare;
import dev.faultline.api.Batch;
import dev.faultline.api.Context;
import dev.faultline.api.DurableMap;
import dev.faultline.api.Metric;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.SequencedMap;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The batches behind proposals, in storage, and the fetching of those that are missing. Votes carry only a digest, so a
 * batch crosses each link once.
 */
final class Batches {
    private static final int MAX_FETCHES = 32;
    private static final int ANYONE = -1;

    /** Views can differ on a position. */
    record AtPosition(List<Batch> batches) {}

    private final Context<Message> context;
    private final Peers peers;
    private final long tickNanos;
    private final BackOff patience;
    private final DurableMap<AtPosition> stored;
    private final Metric fetches;

    /** Named by a COMMIT, while the PREPARE is probably under way; with the time since when. */
    private final SequencedMap<Proposal, Long> expected = new LinkedHashMap<>();

    /** To be fetched; with a peer that should have it. */
    private final SequencedMap<Proposal, Integer> lost = new LinkedHashMap<>();

    /** Being fetched; with the time since when. */
    private final SequencedMap<Proposal, Long> asked = new LinkedHashMap<>();

    private long lastFromPrimary;

    Batches(Context<Message> context, Settings settings, Peers peers) {
        this.context = context;
        this.peers = peers;
        tickNanos = settings.tick().toNanos();
        patience = settings.newFetchTimeout(1);
        stored = context.durableMap("batches", AtPosition.class);
        fetches = context.metric("batchFetches");
        lastFromPrimary = context.nanoTime();
    }

    @Nullable
    Batch find(Proposal proposal) {
        for (Batch batch : at(proposal.position())) {
            if (batch.digest().equals(proposal.batch())) {
                return batch;
            }
        }
        return null;
    }

    boolean has(Proposal proposal) {
        return find(proposal) != null;
    }

    int size() {
        return stored.entries().size();
    }

    void store(long position, Batch batch) {
        var all = new ArrayList<>(at(position));
        if (!all.contains(batch)) {
            all.add(batch);
            stored.put(position, new AtPosition(all));
        }
    }

    boolean isMissed(Proposal proposal) {
        return expected.containsKey(proposal) || lost.containsKey(proposal) || asked.containsKey(proposal);
    }

    void expect(Proposal proposal) {
        if (!has(proposal) && !isMissed(proposal)) {
            expected.put(proposal, context.nanoTime());
        }
    }

    /** Returns whether all batches above the position are here, and fetches those that are not. */
    boolean require(List<Proposal> proposals, long above, int holder) {
        List<Proposal> missing = proposals.stream()
                .filter(proposal -> proposal.position() > above && !has(proposal))
                .toList();
        for (Proposal proposal : missing) {
            expected.remove(proposal);
            if (!asked.containsKey(proposal)) {
                lost.putIfAbsent(proposal, holder);
            }
        }
        fetch();
        return missing.isEmpty();
    }

    /** Takes the batch of a genuine proposal. */
    void onPrepare(int from, Prepare prepare) {
        Proposal proposal = prepare.proposal();
        if (!prepare.batch().digest().equals(proposal.batch())) {
            return;
        }
        if (from == proposal.sender() && !has(proposal)) {
            lastFromPrimary = context.nanoTime();
        }
        store(proposal.position(), prepare.batch());
        expected.remove(proposal);
        lost.remove(proposal);
        if (asked.remove(proposal) != null && asked.isEmpty()) {
            patience.reset();
        }
        // Links keep order, so the primary's earlier PREPAREs will not come any more.
        giveUpOn((earlier, _) -> earlier.sender() == from && earlier.counter() < proposal.counter());
    }

    /** For when the proposals themselves had to be fetched. */
    void fetchExpected() {
        giveUpOn((_, _) -> true);
    }

    void onFetch(int from, Proposal proposal) {
        if (find(proposal) instanceof Batch batch) {
            context.send(from, new Prepare(proposal, batch));
        }
    }

    void onTick() {
        long now = context.nanoTime();
        List<Proposal> unanswered = asked.entrySet().stream()
                .filter(fetch -> now - fetch.getValue() >= patience.nanos())
                .map(Map.Entry::getKey)
                .toList();
        for (Proposal proposal : unanswered) {
            asked.remove(proposal);
            lost.put(proposal, ANYONE);
        }
        if (!unanswered.isEmpty()) {
            patience.increase();
        }
        // While the primary's batches keep coming, this replica is slow and not cut off.
        giveUpOn((_, since) -> Math.min(now - since, now - lastFromPrimary) >= tickNanos);
    }

    void cancelFetches() {
        Stream.of(expected, lost, asked).forEach(Map::clear);
    }

    void trim(long floor) {
        stored.removeRange(0, floor + 1);
        Stream.of(expected, lost, asked)
                .forEach(missed -> missed.keySet().removeIf(proposal -> proposal.position() <= floor));
    }

    private void giveUpOn(BiPredicate<Proposal, Long> isLost) {
        while (expected.firstEntry() instanceof Map.Entry<Proposal, Long> first
                && isLost.test(first.getKey(), first.getValue())) {
            expected.remove(first.getKey());
            lost.put(first.getKey(), first.getKey().sender());
        }
        fetch();
    }

    private void fetch() {
        while (asked.size() < MAX_FETCHES && lost.firstEntry() instanceof Map.Entry<Proposal, Integer> first) {
            int holder = first.getValue();
            OptionalInt peer =
                    holder != ANYONE && peers.isHeard(holder) ? OptionalInt.of(holder) : peers.pick(_ -> true);
            if (peer.isEmpty()) {
                return;
            }
            lost.remove(first.getKey());
            asked.put(first.getKey(), context.nanoTime());
            context.send(peer.getAsInt(), new FetchBatch(first.getKey()));
            fetches.add(1);
        }
    }

    private List<Batch> at(long position) {
        return stored.get(position) instanceof AtPosition found ? found.batches() : List.of();
    }
}
