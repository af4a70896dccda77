/** Runs in the build only, and writes the CustomResourceDefinitions. */
@NullMarked
package dev.faultline.crds.generate;

import org.jspecify.annotations.NullMarked;
