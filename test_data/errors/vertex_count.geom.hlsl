struct Vertex { float4 position : SV_Position; };

[maxvertexcount(1)]
void main(float sizes[2] : SIZE, line Vertex ends[2], inout PointStream<Vertex> points,
          float too_many[2000000000] : WEIGHT) { // error: interface
    points.Append(ends[0]);
}
