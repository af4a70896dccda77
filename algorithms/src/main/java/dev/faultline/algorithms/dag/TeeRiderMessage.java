package dev.faultline.algorithms.dag;

/** In the normal case TEE-Rider sends nothing but vertices. */
sealed interface TeeRiderMessage permits CertifiedVertex, Upkeep {}
