/** Reads resources from YAML files, and says where in them a mistake is. */
@NullMarked
package dev.faultline.model.input;

import org.jspecify.annotations.NullMarked;
