package dev.faultline.algorithms.dag;

import dev.faultline.algorithms.common.Notary;
import dev.faultline.algorithms.dag.BullsharkMessage.HeaderId;
import dev.faultline.algorithms.dag.BullsharkMessage.Vote;
import dev.faultline.api.Context;
import dev.faultline.api.DurableMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The latest header of each Bullshark replica, this one included, and this replica's votes on them. */
final class PeerHeaders {
    private record Known(HeaderId id, Vertex vertex) {}

    private final Context<BullsharkMessage> context;
    private final Notary notary;
    private final Dag dag;
    private final DurableMap<HeaderId> lastVotes;
    private final Map<Integer, Known> latest = new HashMap<>();
    private final Map<Integer, Known> unanswered = new TreeMap<>();

    PeerHeaders(Context<BullsharkMessage> context, Notary notary, Dag dag) {
        this.context = context;
        this.notary = notary;
        this.dag = dag;
        lastVotes = context.durableMap("votes", HeaderId.class);
    }

    void add(Vertex vertex) {
        var header = new Known(HeaderId.of(vertex, context), vertex);
        latest.put(vertex.slot().creator(), header);
        unanswered.put(vertex.slot().creator(), header);
    }

    Optional<Vertex> find(HeaderId id) {
        return Optional.ofNullable(latest.get(id.slot().creator()))
                .filter(header -> header.id().equals(id))
                .map(Known::vertex);
    }

    boolean anyIn(long round) {
        return latest.values().stream().anyMatch(header -> header.vertex().round() == round);
    }

    /** Answers the headers whose history is here, so that a certificate's history can always be fetched. */
    void voteForReady() {
        for (Known header : List.copyOf(unanswered.values())) {
            if (dag.firstMissing(header.vertex()).isEmpty()) {
                unanswered.remove(header.id().slot().creator());
                vote(header.id());
            }
        }
    }

    /** A creator's rounds must rise, so the last vote on it is all that there is to remember. */
    private void vote(HeaderId id) {
        int creator = id.slot().creator();
        HeaderId last = lastVotes.get(creator);
        if (last == null || last.slot().round() < id.slot().round() || last.equals(id)) {
            lastVotes.put(creator, id);
            context.send(creator, new Vote(id.slot().round(), notary.sign(id).bytes()));
        }
    }
}
