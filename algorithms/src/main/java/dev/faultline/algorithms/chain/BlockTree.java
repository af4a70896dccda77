package dev.faultline.algorithms.chain;

import dev.faultline.api.Context;
import dev.faultline.api.DurableMap;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The blocks above the ledger, one per round. They are in storage, since a vote promises that its block can be fetched. */
final class BlockTree {
    /**
     * The way from the ledger to a block, oldest first.
     *
     * @param missing the newest ancestor that is not here; then the blocks are those above it
     */
    record Branch(List<Block> blocks, Optional<BlockId> missing) {
        boolean holdsRequests() {
            return blocks.stream().anyMatch(block -> !block.batch().isEmpty());
        }
    }

    /** Rounds that stay below the ledger's last, for a peer that has just missed one. */
    private static final int KEPT_ROUNDS = 32;

    private record Stored(BlockId id, Block block) {}

    private final DurableMap<Stored> byRound;
    private long rootRound;
    private long bytes;

    BlockTree(Context<?> context) {
        byRound = context.durableMap("blocks", Stored.class);
        bytes = bytesOf(byRound.entries());
    }

    /** Replaces any other block of the round, so call it only for the round's first block or its certified one. */
    void put(BlockId id, Block block) {
        Stored replaced = byRound.get(id.round());
        bytes += block.bytes() - (replaced == null ? 0 : replaced.block().bytes());
        byRound.put(id.round(), new Stored(id, block));
    }

    /** Of the blocks above the ledger. */
    long bytes() {
        return bytes;
    }

    /** Whether the round is above the ledger and has no block yet. */
    boolean isVacant(long round) {
        return round > rootRound && byRound.get(round) == null;
    }

    boolean lacks(BlockId id) {
        return id.round() > rootRound && find(id).isEmpty();
    }

    Optional<Block> find(BlockId id) {
        return Optional.ofNullable(byRound.get(id.round()))
                .filter(stored -> stored.id().equals(id))
                .map(Stored::block);
    }

    Branch branchTo(BlockId tip) {
        var blocks = new ArrayList<Block>();
        for (BlockId id = tip; id.round() > rootRound; id = blocks.getLast().parent()) {
            Optional<Block> block = find(id);
            if (block.isEmpty()) {
                return new Branch(blocks.reversed(), Optional.of(id));
            }
            blocks.add(block.get());
        }
        return new Branch(blocks.reversed(), Optional.empty());
    }

    /** Moves the root to the ledger's last round, and drops old blocks, committed and abandoned alike. */
    void prune(long round) {
        if (round > rootRound) {
            bytes -= bytesOf(byRound.entries().subMap(rootRound, false, round, true));
            rootRound = round;
            byRound.removeRange(0, round - KEPT_ROUNDS);
        }
    }

    private static long bytesOf(Map<Long, Stored> blocks) {
        return blocks.values().stream()
                .mapToLong(stored -> stored.block().bytes())
                .sum();
    }
}
