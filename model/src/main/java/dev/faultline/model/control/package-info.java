/** The bodies of the orchestrator's REST API. */
@NullMarked
package dev.faultline.model.control;

import org.jspecify.annotations.NullMarked;
