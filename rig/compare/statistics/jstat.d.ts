declare module "jstat" {
  const jStat: {
    factorialln(n: number): number;
    normal: { cdf(x: number, mean: number, deviation: number): number };
    studentt: { inv(p: number, freedom: number): number };
  };
  export default jStat;
}
