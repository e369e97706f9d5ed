/** What users write: dataflows, connections and settings. Each key is declared once, as a record component. */
@NullMarked
package dev.qanat.definition;

import org.jspecify.annotations.NullMarked;
