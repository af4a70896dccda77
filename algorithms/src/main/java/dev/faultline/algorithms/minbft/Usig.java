package dev.faultline.algorithms.minbft;

import dev.faultline.algorithms.common.Quorums;
import dev.faultline.algorithms.minbft.Certified.Proposal;
import dev.faultline.algorithms.minbft.Message.Checkpoint;
import dev.faultline.algorithms.minbft.Message.Commit;
import dev.faultline.algorithms.minbft.Message.NewViewCommit;
import dev.faultline.api.Context;
import dev.faultline.api.Digest;
import dev.faultline.api.TrustedCounter;
import dev.faultline.api.TrustedCounter.Certificate;
import dev.faultline.api.TrustedCounter.Mark;
import java.util.List;
import java.util.function.Function;

/** The paper's createUI and verifyUI, and the check of proofs that are made of certificates. */
final class Usig {
    static final Certificate BLANK = new Certificate(-1, 0, Mark.ZERO, Digest.ZERO);

    private final Context<?> context;
    private final TrustedCounter counter;
    private final Quorums quorums;

    Usig(Context<?> context, Quorums quorums) {
        this.context = context;
        this.quorums = quorums;
        counter = context.trustedCounter();
    }

    <C extends Certified> C create(Function<Certificate, C> message) {
        C draft = message.apply(BLANK);
        return message.apply(counter.certify(context.digest(draft.blank()), draft.mark()));
    }

    boolean verify(Certified message) {
        return counter.verify(message.ui(), context.digest(message.blank()));
    }

    boolean verify(StableCheckpoint checkpoint) {
        return checkpoint.equals(StableCheckpoint.GENESIS)
                || isMajority(checkpoint.votes(), ui -> new Checkpoint(checkpoint.id(), ui));
    }

    boolean verify(InstalledView view) {
        Digest start = context.digest(view.start());
        return view.equals(InstalledView.FIRST)
                || isMajority(view.votes(), ui -> new NewViewCommit(view.view(), start, ui));
    }

    boolean verify(Decision decision) {
        Proposal proposal = decision.proposal();
        return decision.votes().stream().allMatch(vote -> vote.mark().equals(proposal.mark()))
                && isMajority(decision.votes(), ui -> ui.equals(proposal.ui()) ? proposal : new Commit(proposal, ui));
    }

    /** Whether the certificates come from a majority, each from another replica. */
    boolean areOfMajority(List<Certificate> certificates) {
        long senders =
                certificates.stream().mapToInt(Certificate::replica).distinct().count();
        return senders == certificates.size() && senders >= quorums.majority();
    }

    private boolean isMajority(List<Certificate> votes, Function<Certificate, Certified> vote) {
        return areOfMajority(votes) && votes.stream().map(vote).allMatch(this::verify);
    }
}
