package dev.faultline.algorithms.minbft;

import dev.faultline.algorithms.common.Settings;
import dev.faultline.algorithms.common.Tally;
import dev.faultline.algorithms.minbft.Certified.Departure;
import dev.faultline.algorithms.minbft.Message.FetchViewChange;
import dev.faultline.algorithms.minbft.Message.NewView;
import dev.faultline.algorithms.minbft.Message.NewViewCommit;
import dev.faultline.algorithms.minbft.Message.ViewChange;
import dev.faultline.algorithms.minbft.ViewChangeRules.Checked;
import dev.faultline.api.Context;
import dev.faultline.api.Digest;
import dev.faultline.api.DurableMap;
import dev.faultline.api.TrustedCounter.Certificate;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The change to the current view: VIEW-CHANGE from all, NEW-VIEW from its primary, and a majority's votes for that. */
final class ViewChanges {
    /** What is known of the change to one view. */
    private static final class Attempt {
        final SortedMap<Integer, Checked> viewChanges = new TreeMap<>();

        /** The replicas whose streams show a VIEW-CHANGE. */
        final BitSet departed = new BitSet();

        final Tally<Digest, Certificate> votes = new Tally<>();

        @Nullable
        NewView newView;

        @Nullable
        Start start;

        boolean voted;
    }

    private final Context<Message> context;
    private final Settings settings;
    private final Views views;
    private final ViewRequests requests;
    private final ViewChangeRules rules;
    private final Usig usig;
    private final OwnLog log;
    private final MissingBatches missing;
    private final DurableMap<ViewChange> own;
    private Attempt attempt = new Attempt();

    ViewChanges(
            Context<Message> context,
            Settings settings,
            Views views,
            ViewRequests requests,
            Usig usig,
            OwnLog log,
            MissingBatches missing) {
        this.context = context;
        this.settings = settings;
        this.views = views;
        this.requests = requests;
        this.usig = usig;
        this.log = log;
        this.missing = missing;
        rules = new ViewChangeRules(context, settings, usig);
        own = context.durableMap("view change", ViewChange.class);
    }

    /** Forgets the last attempt. After a restart, takes up the one that was under way. */
    void reset() {
        attempt = new Attempt();
        ViewChange sent = own.get(0);
        if (sent != null) {
            onViewChange(sent);
        }
    }

    void onDeparture(Departure departure) {
        if (isAbout(departure.view())) {
            attempt.departed.set(departure.sender());
        }
    }

    /** A liar may send several. The first is kept, unless the NEW-VIEW names another. */
    void onViewChange(ViewChange message) {
        Departure departure = message.departure();
        boolean named = attempt.newView != null && attempt.newView.viewChanges().contains(departure);
        if (isAbout(departure.view())
                && (named ? !holds(departure) : !attempt.viewChanges.containsKey(departure.sender()))) {
            rules.check(message).ifPresent(checked -> attempt.viewChanges.put(departure.sender(), checked));
        }
    }

    void onNewView(NewView newView) {
        if (isAbout(newView.view())
                && newView.sender() == primary()
                && usig.areOfMajority(
                        newView.viewChanges().stream().map(Departure::ui).toList())) {
            attempt.newView = newView;
        }
    }

    void onNewViewCommit(NewViewCommit vote) {
        if (isAbout(vote.view())) {
            attempt.votes.add(vote.sender(), vote.start(), vote.ui());
        }
    }

    /** Takes the steps that have become possible, and returns the view once a majority has voted for it. */
    Optional<InstalledView> advance(StableCheckpoint stable) {
        if (!views.isChanging()) {
            return Optional.empty();
        }
        long view = views.current();
        if (log.mark().compareTo(Departure.markOf(view)) < 0
                && log.firstHole(stable).isEmpty()) {
            sendViewChange(view, stable);
        }
        if (primary() == context.self() && log.mark().compareTo(NewView.markOf(view)) < 0) {
            sendNewView(view, stable);
        }
        NewView newView = attempt.newView;
        Start start = newView == null ? null : recompute(newView);
        if (newView == null || start == null) {
            return Optional.empty();
        }
        if (!attempt.voted && missing.require(start.proposals(), stable.position(), primary())) {
            attempt.voted = true;
            log.broadcast(ui -> new NewViewCommit(view, newView.start(), ui));
        }
        List<Certificate> votes = attempt.votes.ballots(newView.start());
        return votes.size() < settings.quorums().majority()
                ? Optional.empty()
                : Optional.of(new InstalledView(start, votes));
    }

    /** The primary fetches a lost VIEW-CHANGE from its sender, and a backup from the primary that named it. */
    void onTick() {
        if (!views.isChanging()) {
            return;
        }
        if (primary() == context.self()) {
            attempt.departed.stream()
                    .filter(sender -> sender != context.self() && !attempt.viewChanges.containsKey(sender))
                    .forEach(sender -> context.send(sender, new FetchViewChange(views.current(), sender)));
        } else if (attempt.newView != null) {
            attempt.newView.viewChanges().stream()
                    .filter(named -> !holds(named))
                    .forEach(named -> context.send(primary(), new FetchViewChange(views.current(), named.sender())));
        }
    }

    void onFetch(int from, FetchViewChange fetch) {
        Checked held = attempt.viewChanges.get(fetch.sender());
        if (held != null && isAbout(fetch.view())) {
            context.send(from, held.message());
        }
    }

    private void sendViewChange(long view, StableCheckpoint stable) {
        var evidence = new Evidence(stable, views.installed(), log.messages());
        // A log recovered after a wipe can hold votes of a view or a window whose proof has not come back yet.
        if (!evidence.explainsItsVotes(settings.window())) {
            return;
        }
        Digest digest = context.digest(evidence);
        var message = new ViewChange(log.append(ui -> new Departure(view, digest, ui)), evidence, requests.reasons());
        own.put(0, message);
        context.broadcast(message);
        onViewChange(message);
    }

    /** A VIEW-CHANGE counts only once its batches are here, or a liar could name one that nobody can execute. */
    private void sendNewView(long view, StableCheckpoint stable) {
        List<Checked> usable = attempt.viewChanges.values().stream()
                .filter(checked -> missing.require(
                        checked.proposals(),
                        Math.max(stable.position(), checked.checkpoint().position()),
                        checked.departure().sender()))
                .limit(settings.quorums().majority())
                .toList();
        if (usable.size() == settings.quorums().majority()) {
            List<Departure> departures = usable.stream().map(Checked::departure).toList();
            Digest start = context.digest(ViewChangeRules.startOf(view, usable));
            log.broadcast(ui -> new NewView(view, departures, start, ui));
        }
    }

    /** Returns null until the view changes are here. A NEW-VIEW that does not follow from them is dropped. */
    private @Nullable Start recompute(NewView newView) {
        if (attempt.start == null && newView.viewChanges().stream().allMatch(this::holds)) {
            List<Checked> named = newView.viewChanges().stream()
                    .map(departure -> Objects.requireNonNull(attempt.viewChanges.get(departure.sender())))
                    .toList();
            Start start = ViewChangeRules.startOf(newView.view(), named);
            if (context.digest(start).equals(newView.start())) {
                attempt.start = start;
            } else {
                attempt.newView = null;
            }
        }
        return attempt.start;
    }

    private boolean holds(Departure departure) {
        Checked held = attempt.viewChanges.get(departure.sender());
        return held != null && held.departure().equals(departure);
    }

    private boolean isAbout(long view) {
        return views.isChanging() && view == views.current();
    }

    private int primary() {
        return settings.primaryOf(views.current());
    }
}
