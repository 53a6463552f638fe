declare module "jstat" {
  const jStat: {
    combinationln(n: number, k: number): number;
    normal: { cdf(x: number, mean: number, deviation: number): number };
    studentt: { inv(p: number, freedom: number): number };
  };
  export default jStat;
}
