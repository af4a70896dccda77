package dev.faultline.algorithms.common;

import java.util.List;

/** Shows to anybody that a quorum has signed one statement. */
public record QuorumCertificate<S extends Record>(S statement, List<Signature> signatures) {}
