package dev.faultline.algorithms.common;

import dev.faultline.api.Bytes;

/** One replica's signature on a statement that the receiver knows. {@link Notary} makes and checks it. */
public record Signature(int signer, Bytes bytes) {}
