package dev.faultline.algorithms.pbft;

import dev.faultline.algorithms.common.Ledger;
import dev.faultline.algorithms.common.Notary;
import dev.faultline.algorithms.common.Settings;
import dev.faultline.algorithms.pbft.Message.Body;
import dev.faultline.algorithms.pbft.Message.Commit;
import dev.faultline.algorithms.pbft.Message.Executed;
import dev.faultline.algorithms.pbft.Message.FetchView;
import dev.faultline.algorithms.pbft.Message.NewView;
import dev.faultline.algorithms.pbft.Message.PrePrepare;
import dev.faultline.algorithms.pbft.Message.Prepare;
import dev.faultline.algorithms.pbft.Message.Resend;
import dev.faultline.algorithms.pbft.Message.Status;
import dev.faultline.algorithms.pbft.Message.Sync;
import dev.faultline.algorithms.pbft.Message.ViewChange;
import dev.faultline.api.AtomicBroadcast;
import dev.faultline.api.BroadcastContext;
import dev.faultline.api.Timer;

/** One PBFT replica. The paper's rules are in {@link Ordering}, {@link ViewChanges} and {@link CarryOver}. */
final class Pbft implements AtomicBroadcast<Message> {
    private final BroadcastContext<Message> context;
    private final Settings settings;
    private final Ledger<Executed> ledger;
    private final Ordering ordering;
    private final ViewChanges viewChanges;
    private final Retransmission retransmission;
    private final Timer heartbeat;

    Pbft(BroadcastContext<Message> context) {
        this.context = context;
        settings = Settings.of(context);
        var notary = new Notary(context);
        var log = new Log(context);
        ledger = new Ledger<>(context, settings, settings.quorums().byzantine(), new Executed(0), Sync::new);
        ordering = new Ordering(context, settings, notary, ledger, log);
        viewChanges = new ViewChanges(context, settings, notary, ledger, log, ordering);
        retransmission = new Retransmission(context, settings, notary, ledger, log, ordering, viewChanges);
        heartbeat = context.timer("status", this::onTick);
    }

    @Override
    public void onStart() {
        ledger.start();
        viewChanges.start();
        onTick();
    }

    @Override
    public void onRequests() {
        ordering.proceed();
    }

    @Override
    public void onMessage(int from, Message message) {
        ledger.peers().onHeard(from);
        switch (message) {
            case PrePrepare prePrepare -> ordering.onPrePrepare(from, prePrepare);
            case Prepare prepare -> ordering.onPrepare(from, prepare);
            case Commit commit -> ordering.onCommit(from, commit.proposal());
            case Body body -> ordering.onBody(body);
            case ViewChange viewChange -> viewChanges.onViewChange(from, viewChange);
            case NewView newView -> viewChanges.onNewView(newView);
            case Status status -> retransmission.onStatus(from, status);
            case FetchView _ -> retransmission.onFetchView(from);
            case Resend resend -> retransmission.onResend(from, resend);
            case Sync sync -> ledger.onMessage(from, sync.body());
        }
        ordering.proceed();
    }

    private void onTick() {
        heartbeat.start(settings.tick());
        ordering.collectGarbage();
        context.broadcast(ordering.status());
    }
}
