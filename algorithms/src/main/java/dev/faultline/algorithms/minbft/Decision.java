package dev.faultline.algorithms.minbft;

import dev.faultline.algorithms.minbft.Certified.Proposal;
import dev.faultline.api.TrustedCounter.Certificate;
import java.util.List;

/**
 * A proposal with a majority's votes, which needs no stream to back it. One voter is correct, and has met the proposal as
 * the first for its position in the primary's stream, so no other can have such votes.
 *
 * @param votes the proposal's own certificate stands for the primary, and those of their COMMITs for the backups
 */
public record Decision(Proposal proposal, List<Certificate> votes) {}
