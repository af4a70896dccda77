package dev.faultline.algorithms.minbft;

import dev.faultline.algorithms.common.CheckpointId;
import dev.faultline.algorithms.common.Settings;
import dev.faultline.algorithms.minbft.Certified.Departure;
import dev.faultline.algorithms.minbft.Certified.Proposal;
import dev.faultline.algorithms.minbft.Message.Checkpoint;
import dev.faultline.algorithms.minbft.Message.Commit;
import dev.faultline.algorithms.minbft.Message.NewView;
import dev.faultline.algorithms.minbft.Message.NewViewCommit;
import dev.faultline.algorithms.minbft.Message.Prepare;
import dev.faultline.algorithms.minbft.Message.ReqViewChange;
import dev.faultline.algorithms.minbft.Message.Status;
import dev.faultline.algorithms.minbft.Message.ViewChange;
import dev.faultline.api.AlgorithmProvider;
import dev.faultline.api.AtomicBroadcast;
import dev.faultline.api.Batch;
import dev.faultline.api.BroadcastContext;
import dev.faultline.api.Bytes;
import dev.faultline.api.Digest;
import dev.faultline.api.FaultModel;
import dev.faultline.api.Snapshot;
import dev.faultline.api.TrustedCounter.Certificate;
import dev.faultline.api.TrustedCounter.Mark;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** A Byzantine replica. It sends what the test says and nothing else, with its own keys and an honest trusted counter. */
final class Liar implements AlgorithmProvider<Message>, AtomicBroadcast<Message> {
    private final Cluster cluster;
    private final List<Certified> log = new ArrayList<>();
    private BroadcastContext<Message> context;
    private Usig usig;

    Liar(Cluster cluster) {
        this.cluster = cluster;
    }

    <C extends Certified> C certify(Function<Certificate, C> draft) {
        C message = usig.create(draft);
        log.add(message);
        return message;
    }

    /** All that it has certified. */
    List<Certified> log() {
        return List.copyOf(log);
    }

    Prepare prepare(long view, long position, Batch batch) {
        return new Prepare(certify(ui -> new Proposal(view, position, batch.digest(), ui)), batch);
    }

    /** Certifies a proposal without raising the counter's mark, so that a later log could begin after it. */
    Prepare prepareUnmarked(long position, Batch batch) {
        Digest digest = digest(new Proposal(0, position, batch.digest(), Usig.BLANK));
        return new Prepare(
                new Proposal(
                        0, position, batch.digest(), context.trustedCounter().certify(digest, Mark.ZERO)),
                batch);
    }

    Commit commit(Proposal proposal) {
        return certify(ui -> new Commit(proposal, ui));
    }

    Checkpoint checkpoint(CheckpointId id) {
        return certify(ui -> new Checkpoint(id, ui));
    }

    ReqViewChange request(long view) {
        var draft = new ReqViewChange(context.self(), view, Bytes.EMPTY);
        return new ReqViewChange(context.self(), view, context.signatures().sign(digest(draft)));
    }

    ViewChange viewChange(long view, Evidence evidence) {
        return new ViewChange(certify(ui -> new Departure(view, digest(evidence), ui)), evidence, List.of());
    }

    /** Out of view 0, before any checkpoint. */
    ViewChange viewChange(long view, List<Certified> shown) {
        return viewChange(view, new Evidence(StableCheckpoint.GENESIS, InstalledView.FIRST, shown));
    }

    NewView newView(Start start, ViewChange... viewChanges) {
        return certify(ui -> new NewView(
                start.view(), Stream.of(viewChanges).map(ViewChange::departure).toList(), digest(start), ui));
    }

    NewViewCommit vote(Start start) {
        return certify(ui -> new NewViewCommit(start.view(), digest(start), ui));
    }

    /** A heartbeat, which makes the others take it for alive, and for being at this position. */
    Status status(long delivered) {
        return new Status(0, 0, delivered, Collections.nCopies(context.replicas(), 0L), true, List.of());
    }

    Snapshot execute(Batch... batches) {
        Stream.of(batches).forEach(context::deliver);
        return context.snapshot();
    }

    Digest digest(Record value) {
        return context.digest(value);
    }

    ViewChangeRules rules() {
        return new ViewChangeRules(context, Settings.of(context), usig);
    }

    void send(int to, Message... messages) {
        Stream.of(messages).forEach(message -> context.send(to, message));
        cluster.settle();
    }

    void broadcast(Message... messages) {
        Stream.of(messages).forEach(context::broadcast);
        cluster.settle();
    }

    @Override
    public AtomicBroadcast<Message> create(BroadcastContext<Message> given) {
        context = given;
        usig = new Usig(given, Settings.of(given).quorums());
        return this;
    }

    @Override
    public String name() {
        return "liar";
    }

    @Override
    public String description() {
        return name();
    }

    @Override
    public FaultModel faultModel() {
        return FaultModel.HYBRID;
    }

    @Override
    public Class<Message> messageType() {
        return Message.class;
    }

    @Override
    public void onStart() {}

    @Override
    public void onRequests() {}

    @Override
    public void onMessage(int from, Message message) {}
}
