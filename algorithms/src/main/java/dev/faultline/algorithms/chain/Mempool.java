package dev.faultline.algorithms.chain;

import dev.faultline.api.Batch;
import dev.faultline.api.Bundle;
import dev.faultline.api.Requests;
import java.util.ArrayList;
import java.util.Set;
import java.util.stream.Collectors;

/** Fills a leader's blocks with the waiting requests that the chain below them does not hold. */
final class Mempool {
    private final Requests requests;
    private final Rotation rotation;
    private final int maxBatchBytes;
    private long firstOwnRound;

    Mempool(Requests requests, Rotation rotation, int maxBatchBytes) {
        this.requests = requests;
        this.rotation = rotation;
        this.maxBatchBytes = maxBatchBytes;
    }

    Batch take(long round, BlockTree.Branch branch) {
        if (round > rotation.endOfView(firstOwnRound)) {
            // What was taken or passed over in an earlier view may have been abandoned with its block.
            requests.putBack();
            firstOwnRound = round;
        }
        Set<Bundle> inherited = branch.blocks().stream()
                .filter(block -> block.round() < firstOwnRound)
                .flatMap(block -> block.batch().bundles().stream())
                .collect(Collectors.toSet());
        var bundles = new ArrayList<Bundle>();
        int room = maxBatchBytes;
        // The inherited requests are the oldest, so the room that they leave is filled by taking again.
        boolean passedOver = true;
        while (passedOver && room > 0 && requests.anyToTake()) {
            passedOver = false;
            for (Bundle bundle : requests.take(room).bundles()) {
                if (inherited.contains(bundle)) {
                    passedOver = true;
                } else if (bundle.requests().length() > room && !bundles.isEmpty()) {
                    // It was taken only because a take is never empty. The next block starts over, and finds it.
                    firstOwnRound = 0;
                } else {
                    bundles.add(bundle);
                    room -= bundle.requests().length();
                }
            }
        }
        return new Batch(bundles);
    }
}
