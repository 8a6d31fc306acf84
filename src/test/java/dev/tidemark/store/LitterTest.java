package dev.tidemark.store;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LitterTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "a.csv.part",
                "d/a.PARTIAL",
                ".tmp",
                "a\nb.tmp",
                "a.crdownload",
                "a.filepart",
                "a._COPYING_",
                "~$a.xlsx",
                "d/~$a.xlsx",
                "d/.~lock.a.csv#",
                "_temporary/0/a.parquet",
                "d/_temporary/a"
            })
    void namesThatWritersUseUntilTheyAreDone(String path) {
        assertThat(Litter.isUnfinished(path)).isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "tmp",
                "a.tmp.csv",
                "a.tmp/b",
                "a.parts",
                "a.tmp\n",
                "~$d/a.csv",
                "a~$b",
                "_temporary",
                "my_temporary/a"
            })
    void namesThatOnlyResembleThem(String path) {
        assertThat(Litter.isUnfinished(path)).isFalse();
    }
}
