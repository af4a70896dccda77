package dev.faultline.algorithms.dag;

import dev.faultline.algorithms.common.Signature;
import dev.faultline.api.TrustedCounter.Certificate;
import java.util.List;

/** A vertex with the proof that it is the only one of its slot. Anybody may pass it on. */
record CertifiedVertex(Vertex vertex, Proof proof) implements TeeRiderMessage {
    sealed interface Proof {}

    /** TEE-Rider: consecutive values of the creator's counter, between which its mark rose to the vertex's round. */
    record Attested(Certificate before, Certificate after) implements Proof {}

    /** Bullshark: the votes of a quorum. */
    record Signed(List<Signature> votes) implements Proof {}
}
