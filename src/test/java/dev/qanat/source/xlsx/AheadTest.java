package dev.qanat.source.xlsx;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AheadTest {
    @ParameterizedTest
    @ValueSource(ints = {0, 1, 256, 700})
    void itemsKeepTheirOrderAndAFailureItsPlace(int count) {
        List<Integer> all = IntStream.range(0, count).boxed().toList();
        assertThat(Ahead.of(all.stream()).toList()).isEqualTo(all);

        List<Integer> seen = new ArrayList<>();
        Stream<Integer> failing = Stream.iterate(0, i -> i + 1).map(i -> all.get(i));
        assertThatThrownBy(() -> Ahead.of(failing).forEach(seen::add)).isInstanceOf(IndexOutOfBoundsException.class);
        assertThat(seen).isEqualTo(all);
    }
}
