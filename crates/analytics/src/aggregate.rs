//! Joins rows to their conditions, and adds them up, with lazy Polars queries.

use std::collections::BTreeMap;

use polars::prelude::{
    DataFrame, DataType, JoinArgs, JoinType, MaintainOrderJoin, SortMultipleOptions,
};
use polars_lazy::prelude::{Expr, IntoLazy, LazyFrame, col, len, lit};

use crate::Result;
use crate::grouping::{Grouping, LABEL};
use crate::stats::{Sample, UnitSum};

/// Sums over more rows than this are worked out for a part of the clusters at a time, to save memory.
const ROWS_AT_A_TIME: usize = 300_000;

/// Joins that keep the order of their rows, so that every sum is the same from run to run.
pub(crate) trait JoinOn {
    fn left_join_on(self, other: LazyFrame, keys: &[&str]) -> LazyFrame;
    fn inner_join_on(self, other: LazyFrame, keys: &[&str]) -> LazyFrame;
}

impl JoinOn for LazyFrame {
    fn left_join_on(self, other: LazyFrame, keys: &[&str]) -> LazyFrame {
        join(self, other, keys, JoinType::Left)
    }

    fn inner_join_on(self, other: LazyFrame, keys: &[&str]) -> LazyFrame {
        join(self, other, keys, JoinType::Inner)
    }
}

fn join(left: LazyFrame, right: LazyFrame, keys: &[&str], how: JoinType) -> LazyFrame {
    let keys: Vec<Expr> = keys.iter().map(|key| col(*key)).collect();
    let arguments = JoinArgs { maintain_order: MaintainOrderJoin::Left, ..JoinArgs::new(how) };
    left.join(right, &keys, &keys, arguments)
}

/// One column, `key`, for a meeting and a small number such as a seat. A join on two columns takes
/// several times the memory.
pub(crate) fn meeting_and(number: &str) -> Expr {
    (col("meeting").cast(DataType::Int64) * lit(1_i64 << 32) + col(number)).alias("key")
}

pub(crate) fn sorted(rows: LazyFrame, by: &[&str]) -> LazyFrame {
    rows.sort(by.to_vec(), SortMultipleOptions::default())
}

/// The values of a column of numbers. A null is 0.
pub(crate) fn numbers(frame: &DataFrame, name: &str) -> Result<Vec<f64>> {
    let column = frame.column(name)?.cast(&DataType::Float64)?;
    Ok(column.f64()?.iter().map(Option::unwrap_or_default).collect())
}

/// The values of a column of text. A null is empty.
pub(crate) fn texts<'a>(frame: &'a DataFrame, name: &str) -> Result<Vec<&'a str>> {
    Ok(frame.column(name)?.str()?.iter().map(Option::unwrap_or_default).collect())
}

/// The values that a column of text has, in order.
pub(crate) fn distinct(frame: &DataFrame, name: &str) -> Result<Vec<String>> {
    let groups = frame.clone().lazy().filter(col(name).is_not_null()).group_by([name]).agg([len()]);
    Ok(texts(&sorted(groups, &[name]).collect()?, name)?.into_iter().map(String::from).collect())
}

/// The mean of a value at one point of a series, such as one turn.
#[derive(Debug, Clone, serde::Serialize)]
#[non_exhaustive]
pub struct Point {
    pub at: u32,
    pub mean: f64,
    pub meetings: u64,
}

/// How often one value occurs.
#[derive(Debug, Clone, serde::Serialize)]
#[non_exhaustive]
pub struct Count {
    pub value: String,
    pub count: u64,
}

/// Rows of finished meetings, each with its `cell` and its `cluster`. A method that returns a list has
/// one item for each cell.
#[derive(Clone)]
pub(crate) struct Grouped<'a> {
    pub grouping: &'a Grouping,
    pub rows: LazyFrame,
    /// How many rows there were before the join.
    height: usize,
}

impl Grouping {
    /// A meeting's rows count in every cell that has the meeting.
    pub(crate) fn of_meetings(&self, rows: &DataFrame) -> Grouped<'_> {
        let members = self.members.clone().lazy().select(["meeting", "cluster", "cell"].map(col));
        let height = rows.height();
        Grouped {
            grouping: self,
            rows: rows.clone().lazy().inner_join_on(members, &["meeting"]),
            height,
        }
    }

    /// A person's rows count only under their own label, if people are told apart by it.
    pub(crate) fn of_people(&self, rows: &DataFrame) -> Grouped<'_> {
        let keys: &[&str] = if self.by_label { &["meeting", LABEL] } else { &["meeting"] };
        let height = rows.height();
        let rows = rows.clone().lazy().inner_join_on(self.members.clone().lazy(), keys);
        Grouped { grouping: self, rows, height }
    }
}

impl Grouped<'_> {
    /// Runs the query so far, for rows that many further queries will read.
    pub(crate) fn cached(self) -> Result<Self> {
        Ok(Self { rows: self.rows.collect()?.lazy(), ..self })
    }

    pub(crate) fn filter(&self, condition: Expr) -> Self {
        Self { rows: self.rows.clone().filter(condition), ..*self }
    }

    fn for_each_cell<T: Clone + Default>(&self) -> Vec<T> {
        vec![T::default(); self.grouping.cells.len()]
    }

    /// Each row that has a value is one observation.
    pub(crate) fn samples(&self, value: Expr) -> Result<Vec<Sample>> {
        self.shares(value.clone(), value.is_not_null())
    }

    /// Each row has `whole` observations, and `part` of them are 1.
    pub(crate) fn shares(&self, part: Expr, whole: Expr) -> Result<Vec<Sample>> {
        let by_key = self.sums(None, part, whole)?;
        Ok(by_key.into_iter().map(|mut all| all.remove(&0).unwrap_or_default()).collect())
    }

    /// Like [`Self::samples`], with a sample for each value of `key`, which is a whole number.
    pub(crate) fn samples_by(&self, key: Expr, value: Expr) -> Result<Vec<BTreeMap<u32, Sample>>> {
        self.sums(Some(key), value.clone(), value.is_not_null())
    }

    fn sums(
        &self,
        key: Option<Expr>,
        part: Expr,
        whole: Expr,
    ) -> Result<Vec<BTreeMap<u32, Sample>>> {
        let part = part.cast(DataType::Float64);
        let by: &[&str] = if key.is_some() { &["cluster", "key"] } else { &["cluster"] };
        let mut columns = vec![
            col("cluster"),
            part.clone().alias("total"),
            (part.clone() * part).alias("squares"),
            whole.cast(DataType::Float64).alias("count"),
        ];
        columns.extend(key.map(|key| key.alias("key")));
        let sums =
            [col("total").sum(), col("squares").sum(), col("count").sum(), len().alias("rows")];
        let mut samples: Vec<BTreeMap<u32, Sample>> = self.for_each_cell();
        for rows in self.parts() {
            let sums = sorted(rows.select(&columns).group_by(by).agg(&sums), by).collect()?;
            self.add_to_samples(&sums, &mut samples)?;
        }
        Ok(samples)
    }

    /// The rows of the first clusters, then those of the next, and so on.
    fn parts(&self) -> Vec<LazyFrame> {
        if self.height <= ROWS_AT_A_TIME {
            return vec![self.rows.clone()];
        }
        let clusters = self.grouping.clusters.len();
        let step = clusters.div_ceil(self.height.div_ceil(ROWS_AT_A_TIME)).max(1);
        let part = |start: usize| {
            let [start, end] = [start, start + step].map(|at| lit(at as i32));
            self.rows.clone().filter(col("cluster").gt_eq(start).and(col("cluster").lt(end)))
        };
        (0..clusters).step_by(step).map(part).collect()
    }

    fn add_to_samples(
        &self,
        sums: &DataFrame,
        samples: &mut [BTreeMap<u32, Sample>],
    ) -> Result<()> {
        let totals = numbers(sums, "total")?;
        let squares = numbers(sums, "squares")?;
        let counts = numbers(sums, "count")?;
        let rows = numbers(sums, "rows")?;
        let keys = sums.schema().contains("key").then(|| numbers(sums, "key")).transpose()?;
        for (at, cluster) in numbers(sums, "cluster")?.into_iter().enumerate() {
            let cluster = &self.grouping.clusters[cluster as usize];
            let key = keys.as_ref().map_or(0, |keys| keys[at] as u32);
            samples[cluster.cell].entry(key).or_default().0.push(UnitSum {
                unit: cluster.unit,
                total: totals[at],
                squares: squares[at],
                count: counts[at],
                missing: (rows[at] - counts[at]).max(0.0),
            });
        }
        Ok(())
    }

    /// How often each value of a column occurs. A row counts `times` times.
    pub(crate) fn counts(&self, column: &str, times: Option<&str>) -> Result<Vec<Vec<Count>>> {
        let count = times.map_or(len(), |times| col(times).cast(DataType::Int64).sum());
        let of_part = |rows: LazyFrame| {
            let rows = rows.filter(col(column).is_not_null());
            rows.group_by(["cell", column]).agg([count.clone().alias("count")]).collect()
        };
        let mut parts = DataFrame::empty();
        for rows in self.parts() {
            parts.vstack_mut_owned(of_part(rows)?)?;
        }
        let counts = parts.lazy().group_by(["cell", column]).agg([col("count").sum()]);
        let counts =
            sorted(counts, &["cell", column]).with_column(col(column).cast(DataType::String));
        let counts = counts.collect()?;
        let mut all: Vec<Vec<Count>> = self.for_each_cell();
        let values = texts(&counts, column)?.into_iter().zip(numbers(&counts, "count")?);
        for (cell, (value, count)) in numbers(&counts, "cell")?.into_iter().zip(values) {
            all[cell as usize].push(Count { value: value.into(), count: count as u64 });
        }
        Ok(all)
    }

    /// The mean of the column `value` for each value of the column `at`.
    pub(crate) fn trend(&self, at: &str, value: &str, meetings: Expr) -> Result<Vec<Vec<Point>>> {
        let rows = self.rows.clone().filter(col(value).is_not_null());
        let means =
            rows.group_by(["cell", at]).agg([col(value).mean(), meetings.alias("meetings")]);
        let means = sorted(means, &["cell", at]).collect()?;
        let mut all: Vec<Vec<Point>> = self.for_each_cell();
        let places = numbers(&means, "cell")?.into_iter().zip(numbers(&means, at)?);
        let values = numbers(&means, value)?.into_iter().zip(numbers(&means, "meetings")?);
        for ((cell, at), (mean, meetings)) in places.zip(values) {
            all[cell as usize].push(Point { at: at as u32, mean, meetings: meetings as u64 });
        }
        Ok(all)
    }
}
