// flags: --library --target-env vulkan1.3
struct Near { float at; };
struct Far { float2 at; };
groupshared Near first, second;

[shader("intersection")] void hits() { // error: interface
    ReportHit(1, 0, (Near)0);
    ReportHit(2, 0, (Far)0);
}

[shader("amplification")] [numthreads(1, 1, 1)] void tasks(uint group : SV_GroupID) { // error: interface
    if (group) DispatchMesh(1, 1, 1, first); else DispatchMesh(1, 1, 1, second);
}

[shader("compute")] [numthreads(1, 1, 1)] void other() { first.at = 1; } // error: wrong-stage
