struct First { float4 position : SV_Position; };
struct Second { float4 position : SV_Position; }; // error: interface

[maxvertexcount(2)] void main(point First given[1], inout PointStream<First> a, inout PointStream<Second> b) {
    a.Append(given[0]);
    b.Append((Second)1);
}
