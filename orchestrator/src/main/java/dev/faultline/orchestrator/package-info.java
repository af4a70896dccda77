/** Drives one run on real processes: locally, or from a pod with a REST API and metrics. */
@NullMarked
package dev.faultline.orchestrator;

import org.jspecify.annotations.NullMarked;
